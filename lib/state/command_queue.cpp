#include <string>
#include <utility>

#include <boost/container_hash/hash.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include <tarn/core/error.hpp>
#include <tarn/state/command_queue.hpp>

namespace tarn::detail {

/// Which command changes which component of which entity. Most loops never ask, so announcing
/// appends to a list, and the first question moves the list into the map.
struct CommandQueue::Announcements {
  using Key = std::pair<Entity, ComponentId>;
  using Entry = std::pair<const Key, std::uint64_t>;

  explicit Announcements(Memory memory) : recent(memory), last_command(Allocator<Entry>(memory)) {}

  Vector<std::pair<Key, std::uint64_t>> recent;
  boost::unordered_flat_map<Key, std::uint64_t, boost::hash<Key>, std::equal_to<>, Allocator<Entry>>
      last_command;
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

void CommandQueue::raise_runaway(Entity entity, std::string_view type) {
  runaway_ = true;
  raise(ErrorCode::feedback, {"hooks that write the ", type, " of entity ", to_string(entity),
                              " feed each other more than ", std::to_string(max_rounds), " deep"});
}

void CommandQueue::announce(Entity entity, ComponentColumn& column) {
  check_writable(column.name());
  if (column.pools() != nullptr) return;  // every pooled write is queued anyway
  if (!announcements_) announcements_ = std::make_unique<Announcements>(memory_);
  announcements_->recent.emplace_back(std::pair(entity, column.id()), buffer_.pushed() + 1);
  column.last_queued = buffer_.pushed() + 1;
}

void CommandQueue::discard() noexcept {
  buffer_.clear();
  if (!announcements_) return;
  announcements_->recent.clear();
  // Clearing costs the map's capacity, which one large frame would leave for every small one.
  if (!announcements_->last_command.empty()) announcements_.reset();
}

void CommandQueue::shrink_to_fit() noexcept { announcements_.reset(); }

std::size_t CommandQueue::memory_usage() const noexcept {
  return announcements_ ? heap_bytes(announcements_->recent) : 0;
}

void CommandQueue::leave_quietly() noexcept {
  FirstError later_errors;
  if (depth_ == 1) flush(later_errors);
  --depth_;
}

void CommandQueue::flush_and_rethrow() {
  FirstError errors;
  flush(errors);
  --depth_;
  errors.rethrow();
}

void CommandQueue::flush(FirstError& errors) noexcept {
  for (std::uint32_t round = 0; round <= max_rounds && !buffer_.empty(); ++round) {
    buffer_.run_round(*world_, errors);
  }
  if (!buffer_.empty()) {
    errors.attempt([this] {
      raise(ErrorCode::feedback, {"hooks feed each other more than ", std::to_string(max_rounds),
                                  " rounds deep; the changes still queued, the first for entity ",
                                  to_string(buffer_.next_subject()), ", were dropped"});
    });
  }
  discard();
}

bool CommandQueue::search(Entity entity, const ComponentColumn& column) {
  if (!announcements_ || buffer_.empty()) return false;
  auto& [recent, last_command] = *announcements_;
  for (const auto& [key, command] : recent) last_command[key] = command;
  recent.clear();
  const auto found = last_command.find(std::pair(entity, column.id()));
  // A command that failed to be pushed counts too: its announcement may have replaced a real one.
  return found != last_command.end() && found->second > buffer_.taken();
}

void CommandQueue::raise_frozen(std::string_view what) {
  raise(ErrorCode::busy, {"cannot write to the ledger (", what,
                          ") from par_each or a parallel system: take a tarn::Commands&"});
}

}  // namespace tarn::detail
