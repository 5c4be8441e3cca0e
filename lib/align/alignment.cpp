// Hears the changes of a frame, and decides whether they are worth a pass over the loose rows.
#include <algorithm>
#include <memory>
#include <vector>

#include <tarn/align/alignment.hpp>
#include <tarn/storage/row_watch.hpp>

#include "repair.hpp"
#include "survey.hpp"

namespace tarn::detail {

/// Counts the changes to one column, and marks the seats that they touch.
class ColumnWatch final : public RowWatch {
 public:
  ColumnWatch(Column& column, BlockTable& blocks) noexcept
      : column_(&column), blocks_(&blocks), id_(static_cast<std::uint32_t>(column.id())) {
    resume({});
  }
  ColumnWatch(const ColumnWatch&) = delete;
  ColumnWatch& operator=(const ColumnWatch&) = delete;
  ~ColumnWatch() { listen(false); }

  [[nodiscard]] OrderState state() const noexcept {
    if (!is_aligned(*column_)) return {.order = column_->row_order};
    const auto added = static_cast<std::int64_t>(column_->indices().size() + erased_ - settled_);
    return {column_->row_order, static_cast<std::uint64_t>(std::max<std::int64_t>(added, 0)),
            erased_};
  }
  void resume(const OrderState& state) noexcept {
    erased_ = state.erased;
    settled_ = column_->indices().size() + state.erased - state.added;
    listen(is_aligned(*column_));
  }
  void listen(bool on) noexcept {
    column_->indices().set_watch(on ? this : nullptr);
    covered_ = blocks_->starts(id_).covered();
    const ComponentColumn* component = column_->as_component();
    if (component == nullptr || component->pools() == nullptr) return;
    component->pools()->reports_moves = on && column_->row_order == RowOrder::by_pool;
  }

  void erased(std::uint32_t /*id*/, std::size_t row, std::size_t last) noexcept override {
    ++erased_;
    const BlockTable::Starts starts = blocks_->starts(id_);
    if (starts.empty()) return;
    vacate(starts.seat_of(row));
    if (last < covered_) vacate(starts.seat_of(last));
  }
  void moved(std::uint32_t /*id*/, std::size_t row) noexcept override {
    ++erased_;
    vacate(blocks_->starts(id_).seat_of(row));
  }
  /// It counts as if each row had gone, and those that are left had come anew.
  void rearranged() noexcept override {
    erased_ = std::max(erased_, settled_);
    const BlockTable::Starts starts = blocks_->starts(id_);
    for (std::size_t row = 0; row < starts.end(); row += block_rows) {
      if (const BlockTable::Block block = starts.block_near(row)) blocks_->vacate_all(block);
    }
  }

 private:
  void vacate(BlockTable::Seat seat) const noexcept {
    if (seat.block != BlockTable::none) blocks_->vacate(seat);
  }

  Column* column_;
  BlockTable* blocks_;
  std::uint64_t erased_ = 0;
  std::uint64_t settled_ = 0;  // the rows at the last end_frame
  std::size_t covered_ = 0;    // blocks are only added while it does not listen
  std::uint32_t id_;
};

namespace {

/// What a frame did to the aligned columns.
struct Turnover {
  std::uint64_t changes = 0;
  std::uint64_t most_replaced = 0;  // in one column
  std::uint64_t most_rows = 0;
  std::uint64_t rows = 0;

  /// Rows that change this fast would be out of line again before queries had repaid the work.
  [[nodiscard]] bool is_too_fast() const noexcept { return 5 * most_replaced > most_rows; }
};

/// The wait at which a pass is due, although nothing has changed.
constexpr std::uint64_t overdue = 1;

/// A pass costs its changes, a little for each block and slot, and the rows that it must leave
/// loose. Waiting for this many changes spreads the others over the first, the more so the less is
/// in blocks.
std::uint64_t wait_after(std::uint64_t loose_rows, std::uint64_t rows,
                         std::uint64_t slots) noexcept {
  return overdue + 1 + (std::max(rows, slots) / 4096) + (loose_rows / 32) +
         (4 * loose_rows * loose_rows / (rows + 1));
}

}  // namespace

class Aligner {
 public:
  explicit Aligner(World& world) : blocks(world.memory), world_(&world) {
    watch_new_columns();
    on_register_ = world.types.on_register.connect([this](const Event&) { watch_new_columns(); },
                                                   Role::observer);
  }

  void end_frame() {
    watch_new_columns();
    const Turnover turnover = take_turnover();
    if (wait > overdue && turnover.changes == 0) return;
    world_->types.find_common_columns();
    ++world_->alignment_epoch;
    if (turnover.is_too_fast() || turnover.rows > BlockTable::most_rows) {
      blocks.clear();
      wait = overdue;
    } else if (turnover.changes + overdue < wait) {
      wait -= turnover.changes;
    } else {
      wait = overdue;
      wait = wait_after(pass(), turnover.rows, world_->entities.extent());
    }
  }

  /// Null for a column that was registered while memory ran out.
  [[nodiscard]] ColumnWatch* watch_of(const Column& column) const noexcept {
    const auto id = static_cast<std::size_t>(column.id());
    return id < watches_.size() ? watches_[id].get() : nullptr;
  }
  void watch_new_columns() {
    const auto columns = world_->types.all();
    while (watches_.size() < columns.size()) {
      watches_.push_back(std::make_unique<ColumnWatch>(*columns[watches_.size()], blocks));
    }
  }
  [[nodiscard]] MemoryUsage memory_usage() const noexcept {
    return blocks.memory_usage() + heap_bytes(watches_) +
           MemoryUsage{sizeof(*this) + (watches_.size() * sizeof(ColumnWatch))};
  }

  BlockTable blocks;
  /// A pass is due once changes have brought it down to `overdue`. It starts at 0.
  std::uint64_t wait = 0;

 private:
  Turnover take_turnover() noexcept {
    Turnover all;
    for (const auto& column : world_->types.all()) {
      if (!is_aligned(*column)) continue;
      ColumnWatch& watch = *watch_of(*column);
      const OrderState state = watch.state();
      all.changes += state.added + state.erased;
      all.most_replaced = std::max(all.most_replaced, std::min(state.added, state.erased));
      all.most_rows = std::max<std::uint64_t>(all.most_rows, column->indices().size());
      all.rows += column->indices().size();
      if (state.added + state.erased != 0) watch.resume({});
    }
    return all;
  }

  /// Returns the number of rows that are in no block afterwards.
  std::uint64_t pass() {
    for (const auto& watch : watches_) watch->listen(false);
    const Undo listen_again([this] {
      for (const auto& watch : watches_) watch->resume({});
    });
    const Deferral deferral(world_->queue);
    const Freeze freeze(world_->queue);  // a custom storage's swap_rows is the user's code
    Undo forget([this] { blocks.clear(); });
    if (blocks.is_wasteful()) blocks.clear();
    Kinds kinds(*world_);
    const std::uint64_t loose_rows = repair(*world_, blocks, kinds, survey(*world_, blocks, kinds));
    for (const auto& column : world_->types.all()) {
      blocks.set_current(static_cast<std::uint32_t>(column->id()), column->indices());
    }
    forget.dismiss();
    return loose_rows;
  }

  World* world_;
  std::vector<std::unique_ptr<ColumnWatch>> watches_;  // by column id
  ScopedConnection on_register_;
};

void align_rows(World& world) {
  if (!world.aligner) {
    const auto could_hold_a_block = [](const auto& column) {
      return is_aligned(*column) && column->indices().size() >= block_rows;
    };
    if (std::ranges::none_of(world.types.all(), could_hold_a_block)) return;
    world.aligner = std::make_shared<Aligner>(world);
  }
  world.aligner->end_frame();
}

void set_row_order(World& world, Column& column, RowOrder order) {
  const ComponentColumn* component = column.as_component();
  if (order == RowOrder::by_pool && (component == nullptr || component->pools() == nullptr)) {
    raise(ErrorCode::invalid_argument, {column.name(), " is not pooled, so it cannot go by pool"});
  }
  if (std::exchange(column.row_order, order) == order || !column.can_align) return;
  ++world.alignment_epoch;
  world.aligner.reset();  // the archetypes are others now, so it starts afresh
}

const BlockTable* blocks_of(const World& world) noexcept {
  return world.aligner ? &world.aligner->blocks : nullptr;
}

OrderState order_state(const World& world, const Column& column) noexcept {
  const ColumnWatch* watch = world.aligner ? world.aligner->watch_of(column) : nullptr;
  return watch != nullptr ? watch->state() : OrderState{.order = column.row_order};
}

std::uint64_t alignment_wait(const World& world) noexcept {
  return world.aligner ? world.aligner->wait : 0;
}

std::shared_ptr<Aligner> prepare_alignment(World& world, std::uint64_t wait) {
  if (wait == 0) return nullptr;
  std::shared_ptr<Aligner> aligner =
      world.aligner ? world.aligner : std::make_shared<Aligner>(world);
  aligner->watch_new_columns();
  return aligner;
}

void resume_alignment(World& world, std::shared_ptr<Aligner> prepared, std::uint64_t wait,
                      FunctionRef<OrderState(const Column&)> state_of,
                      const BlockTable* blocks) noexcept {
  ++world.alignment_epoch;
  world.aligner = std::move(prepared);
  for (const auto& column : world.types.all()) column->row_order = state_of(*column).order;
  if (!world.aligner) return;
  world.aligner->wait = wait;
  if (blocks == nullptr) world.aligner->blocks.clear();
  // The table is only a cache, so one that is left empty does no harm.
  if (blocks != nullptr) FirstError().attempt([&] { world.aligner->blocks.copy_from(*blocks); });
  for (const auto& column : world.types.all()) {
    if (ColumnWatch* watch = world.aligner->watch_of(*column)) watch->resume(state_of(*column));
  }
}

void AlignmentBackup::save(const World& world) {
  wait = alignment_wait(world);
  world.aligner ? blocks.copy_from(world.aligner->blocks) : blocks.clear();
}

MemoryUsage alignment_bytes(const World& world) noexcept {
  return world.aligner ? world.aligner->memory_usage() : MemoryUsage{};
}

void validate_alignment(const World& world) {
  const BlockTable* blocks = blocks_of(world);
  if (blocks == nullptr) return;
  blocks->for_each([&](BlockTable::Block block) {
    const std::span<const std::uint32_t> ids = blocks->columns(block);
    const std::uint32_t* first_rows = blocks->first_rows(block);
    const SparseIntSet& leader = world.types.all()[ids[0]]->indices();
    for (std::size_t at = 0; at < ids.size(); ++at) {
      const Column& column = *world.types.all()[ids[at]];
      ensure(blocks->starts(ids[at]).seat_of(first_rows[at]).block == block, column.name(),
             "a block is found from its rows");
      for (std::uint32_t seat = 0; seat < block_rows; ++seat) {
        if (blocks->is_hole({block, seat})) continue;
        ensure(first_rows[0] + seat < leader.size() &&
                   column.indices().row_of(leader.id_at(first_rows[0] + seat)) ==
                       first_rows[at] + seat,
               column.name(), "a block has the same entities in each storage");
      }
    }
  });
}

}  // namespace tarn::detail
