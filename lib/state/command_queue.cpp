#include <algorithm>
#include <string>
#include <utility>

#include <boost/unordered/unordered_flat_map.hpp>

#include <tarn/core/error.hpp>
#include <tarn/state/command_queue.hpp>
#include <tarn/state/world.hpp>

namespace tarn::detail {

struct NoteHash {
  std::size_t operator()(const NoteKey& key) const noexcept {
    const auto kind = (static_cast<std::uint64_t>(key.column) << 4U) + static_cast<int>(key.topic);
    return static_cast<std::size_t>(key.subject + (kind * 0x9E37'79B9'7F4A'7C15));
  }
};

struct CommandQueue::Notes : boost::unordered_flat_map<NoteKey, Note, NoteHash, std::equal_to<>,
                                                       Allocator<std::pair<const NoteKey, Note>>> {
  using unordered_flat_map::unordered_flat_map;
};

CommandQueue::CommandQueue(World& world, Memory memory) noexcept
    : world_(&world), memory_(memory), buffer_(memory) {}

CommandQueue::~CommandQueue() = default;

void CommandQueue::check_idle(std::string_view call) const {
  if (!deferring()) return;
  raise(ErrorCode::busy, {call,
                          " works on the whole ledger, so it cannot run inside a loop, a "
                          "system, a hook or defer"});
}

void CommandQueue::make_room(std::size_t notes) {
  busy_ = true;
  if (notes == 0) return;
  if (!notes_) notes_ = std::make_unique<Notes>(Notes::allocator_type(memory_));
  if (notes_->size() + notes > notes_->max_load()) notes_->reserve((2 * notes_->size()) + notes);
}

Note CommandQueue::note(const NoteKey& key, void* data) noexcept {
  const Note old = std::exchange((*notes_)[key], {data, buffer_.pushed()});
  return old.command > buffer_.taken() ? old : Note{};
}

Note CommandQueue::note_for_good(const NoteKey& key) noexcept {
  return std::exchange((*notes_)[key], {nullptr, ~std::uint64_t{0}});
}

Note CommandQueue::find(const NoteKey& key) const noexcept {
  if (!busy_ || !notes_) return {};
  const auto found = std::as_const(*notes_).find(key);
  return found != notes_->cend() && found->second.command > buffer_.taken() ? found->second
                                                                            : Note{};
}

const Change* CommandQueue::under_way(Change::Kind kind, Entity entity, const Column* column,
                                      Entity target) const noexcept {
  for (const Change* change = change_; change != nullptr; change = change->outer) {
    if (change->kind == kind && (!change->entity || change->entity == entity) &&
        (!change->target || change->target == target) &&
        (change->columns.empty() || std::ranges::count(change->columns, column) != 0)) {
      return change;
    }
  }
  return nullptr;
}

void CommandQueue::settle() noexcept {
  world_->types.for_each_in(std::exchange(involved_, 0), [](Column& column) { column.settle(); });
}

void CommandQueue::discard() noexcept {
  do {
    while (!buffer_.empty()) buffer_.drop_next();
    settle();
  } while (involved_ != 0 || !buffer_.empty());
  buffer_.clear();
  busy_ = false;
  if (!notes_ || notes_->empty()) return;
  // Clearing costs the map's capacity, which one large frame would leave for every small one.
  const std::size_t worth_keeping = std::clamp<std::size_t>(16 * notes_->size(), 256, 1U << 16U);
  notes_->bucket_count() <= worth_keeping ? notes_->clear() : notes_.reset();
}

void CommandQueue::shrink_to_fit() noexcept { notes_.reset(); }

MemoryUsage CommandQueue::memory_usage() const noexcept {
  return {.spare = notes_ ? notes_->bucket_count() * (sizeof(Notes::value_type) + 1) : 0};
}

void CommandQueue::leave_quietly() noexcept {
  FirstError later_errors;
  if (busy_ && depth_ == 1) flush(later_errors);
  --depth_;
}

void CommandQueue::flush_and_rethrow() {
  FirstError errors;
  flush(errors);
  --depth_;
  errors.rethrow();
}

void CommandQueue::flush(FirstError& errors) noexcept {
  errors.attempt([&] { run_rounds(errors); });
  discard();
}

void CommandQueue::run_rounds(FirstError& errors) {
  const auto waiting = [this] { return buffer_.pushed() - buffer_.taken(); };
  const auto give_up = [this](std::uint64_t limit, std::string_view unit) {
    raise(ErrorCode::feedback, {"hooks feed each other more than ", std::to_string(limit), unit,
                                "; the changes still queued, the first for entity ",
                                to_string(buffer_.next_subject()), ", were dropped"});
  };
  // What the caller and the first hooks ask for is the size of the job.
  std::uint64_t most = std::max<std::uint64_t>(1U << 20U, 8 * world_->entities.size());
  for (std::uint32_t round = 0; !buffer_.empty(); ++round) {
    if (round > max_rounds) give_up(max_rounds, " rounds deep");
    if (round <= 1) most = std::max(most, 8 * waiting());
    for (const std::uint64_t end = buffer_.pushed(); buffer_.taken() < end;) {
      if (round != 0 && waiting() > most) give_up(most, " changes at once");
      buffer_.run_next(*world_, errors);
    }
    if (buffer_.empty()) settle();  // the destructor of a pool's value may ask for more
  }
}

void CommandQueue::raise_runaway(Entity entity, std::string_view type) {
  runaway_ = true;
  raise(ErrorCode::feedback, {"hooks that write the ", type, " of entity ", to_string(entity),
                              " feed each other more than ", std::to_string(max_rounds), " deep"});
}

void CommandQueue::raise_frozen(std::string_view what) {
  raise(ErrorCode::busy, {"cannot write to the ledger (", what,
                          ") from par_each or a parallel system: take a tarn::Commands&"});
}

}  // namespace tarn::detail
