// Writes that wait. Look-ups give the address of a waiting value, so that address always holds the
// latest one: a later write takes it over, and leaves the earlier write its value somewhere else.
#include <memory>
#include <utility>

#include <tarn/core/undo.hpp>
#include <tarn/ledger/pooled_writes.hpp>

#include "batches.hpp"
#include "prefabs.hpp"
#include "waiting_keys.hpp"
#include "waiting_timers.hpp"

namespace tarn::detail {
namespace {

/// Owns the values of a batch, which is in the queue's arena.
class KeptWrites {
 public:
  KeptWrites(CommandBuffer& buffer, std::size_t count)
      : first_(static_cast<Write*>(buffer.allocate(count * sizeof(Write), alignof(Write)))) {}
  KeptWrites(KeptWrites&& other) noexcept
      : first_(other.first_), size_(std::exchange(other.size_, 0)) {}
  KeptWrites& operator=(KeptWrites&&) = delete;
  ~KeptWrites() {
    for (const Write& write : all()) {
      if (write.value == nullptr) continue;
      write.column->ops().destroy(write.column->ops(), write.value);
      if (write.in_cell) write.column->cells->release(write.value);
    }
  }

  [[nodiscard]] std::span<Write> all() const noexcept { return {first_, size_}; }

  void keep(CommandBuffer& buffer, Write write) {
    const ValueOps& ops = write.column->ops();
    Slab* cells = write.column->cells;
    const bool shares = write.value == nullptr && write.pool != PoolId{};
    if (!shares && (ops.move != nullptr || cells != nullptr)) {
      void* place = cells != nullptr ? cells->acquire() : buffer.allocate(ops);
      Undo undo([&] { cells != nullptr ? cells->release(place) : void(); });
      if (write.build != nullptr) {
        (*std::exchange(write.build, nullptr))(place);
      } else {
        write.value != nullptr ? ops.move(ops, place, write.value) : ops.construct(ops, place);
      }
      undo.dismiss();
      write.value = place;
      write.in_cell = cells != nullptr;
    }
    std::construct_at(first_ + size_++, write);
  }

 private:
  Write* first_;
  std::size_t size_ = 0;
};

/// Each keeps its value, and gets the other's address.
void trade_places(Write& a, Write& b) {
  const ValueOps& ops = a.column->ops();
  if (ops.swap == nullptr || a.column->pools() != nullptr) return;
  ops.swap(ops, a.value, b.value);
  std::swap(a.value, b.value);
}

void apply_kept(World& world, Entity entity, std::span<Write> writes) {
  for (Write& write : writes) {
    // A storage that keeps addresses must keep the one that look-ups gave.
    if (!write.in_cell) continue;
    auto* last =
        static_cast<Write*>(world.queue.find(about(Topic::write, *write.column, entity)).data);
    if (last != nullptr && last->first == &write) trade_places(write, *last);
  }
  write(world, entity, writes, When::now);
}

}  // namespace

bool acts_at_once(const World& world, const ComponentColumn& column, Entity entity) noexcept {
  const CommandQueue& queue = world.queue;
  // A unique key may be one that a command is yet to free.
  return column.pools() == nullptr && !column.has_unique_key() && column.contains(entity) &&
         !(column.waits() && (queue.find(about(Topic::write, column, entity)) ||
                              queue.find(about(Topic::removal, column, entity)))) &&
         queue.under_way(Change::Kind::arrival, entity, &column) == nullptr &&
         queue.under_way(Change::Kind::removal, entity, &column) == nullptr;
}

void queue_writes(World& world, Entity entity, std::span<Write> writes) {
  CommandQueue& queue = world.queue;
  const WriteList list(world, entity, writes, View::final);
  if (list.entries.empty()) return;
  KeptWrites kept(queue.buffer(), list.entries.size());
  for (const auto& [given, column, fresh] : list.entries) {
    Write write = given != nullptr ? *given : Write{.column = column, .kind = Write::Kind::add};
    keep_timers(world, *column, entity);
    if (column->pools() != nullptr) choose_pool(world, entity, write);
    kept.keep(queue.buffer(), write);
  }
  const std::span<Write> waiting = kept.all();
  boost::container::small_vector<WaitingKey*, 4> keys;
  for (const Write& write : waiting) {
    if (write.column->keys == nullptr) continue;
    check_key_is_free(world, entity, write, When::later);
    keys.push_back(&prepare_key(world, entity, write));
  }
  queue.push(entity, 5 * waiting.size(), [entity, kept = std::move(kept)](World& later) {
    apply_kept(later, entity, kept.all());
  });

  for (WaitingKey* key : keys) note_key(world, *key);
  FirstError errors;
  bool tags = false;
  for (std::size_t at = 0; at < waiting.size(); ++at) {
    const auto& [given, column, fresh] = list.entries[at];
    Write& write = waiting[at];
    if (column->pools() != nullptr)
      note_pool(world, write, pool_of(world, *column, entity, View::final));
    queue.involve(world.meet(*column));
    column->note_arrival(entity.index());
    auto* earlier =
        static_cast<Write*>(queue.note(about(Topic::write, *column, entity), &write).data);
    if (fresh && (earlier != nullptr || column->contains(entity))) {
      queue.note(about(Topic::visibility, *column, entity));
    } else if (earlier != nullptr) {
      write.first = earlier->first != nullptr ? earlier->first : earlier;
      errors.attempt([&] { trade_places(write, *earlier); });
    }
    tags |= fresh && column->marks_prefabs;
  }
  if (tags) tag_descendants(world, entity, When::later);
  errors.rethrow();
}

}  // namespace tarn::detail
