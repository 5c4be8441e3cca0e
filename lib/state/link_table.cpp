#include <boost/unordered/unordered_flat_map.hpp>

#include <tarn/core/error.hpp>
#include <tarn/core/undo.hpp>
#include <tarn/graph/cycle_check.hpp>
#include <tarn/state/link_table.hpp>

namespace tarn::detail {
namespace {

std::uint64_t pair_key(std::uint32_t from, std::uint32_t to) noexcept {
  return (std::uint64_t{from} << 32U) | to;
}

}  // namespace

struct LinkTable::Pairs {
  using Entry = std::pair<const std::uint64_t, std::uint32_t>;

  explicit Pairs(Memory memory) : links(Allocator<Entry>(memory)) {}

  boost::unordered_flat_map<std::uint64_t, std::uint32_t, boost::hash<std::uint64_t>,
                            std::equal_to<>, Allocator<Entry>>
      links;
};

LinkTable::LinkTable(Memory memory) noexcept
    : incoming_(memory), sole_links_(memory, AlwaysLoose{}), outgoing_(memory), memory_(memory) {}

LinkTable& LinkTable::operator=(const LinkTable& other) {
  if (this == &other) return *this;
  ++version_;
  cycles_.reset();
  exclusive_ = other.exclusive_;
  incoming_ = other.incoming_;
  sole_links_ = other.sole_links_;
  outgoing_ = other.outgoing_;
  if (pairs_) pairs_->links.clear();
  if (!other.pairs_) return *this;
  if (!pairs_) pairs_ = std::make_unique<Pairs>(memory_);
  pairs_->links.insert(other.pairs_->links.begin(), other.pairs_->links.end());
  return *this;
}

LinkTable& LinkTable::operator=(LinkTable&& other) noexcept {
  ++version_;
  cycles_.reset();
  exclusive_ = other.exclusive_;
  incoming_ = std::move(other.incoming_);
  sole_links_ = std::move(other.sole_links_);
  outgoing_ = std::move(other.outgoing_);
  pairs_ = std::move(other.pairs_);
  return *this;
}

LinkTable::~LinkTable() = default;

void LinkTable::make_room_for(const LinkTable& other) {
  ++version_;
  incoming_.make_room_for(other.incoming_);
  SetAccess::make_room_for(sole_links_, other.sole_links_);
  outgoing_.make_room_for(other.outgoing_);
  if (!other.pairs_) return;
  if (!pairs_) pairs_ = std::make_unique<Pairs>(memory_);
  // Asking for less than it has would shrink it.
  const std::size_t wanted = other.pairs_->links.size();
  if (pairs_->links.max_load() < wanted)
    pairs_->links.reserve(std::max(wanted, pairs_->links.size()));
}

std::uint32_t LinkTable::find(std::uint32_t from, std::uint32_t to) const noexcept {
  if (exclusive_) {
    const auto link = static_cast<std::uint32_t>(sole_links_.row_of(from));
    return link != no_link && target(link) == to ? link : no_link;
  }
  if (!pairs_) return no_link;
  const auto found = pairs_->links.find(pair_key(from, to));
  return found != pairs_->links.end() ? found->second : no_link;
}

bool LinkTable::reaches(std::uint32_t start, std::uint32_t goal) const {
  if (start == goal) return true;
  if (!targets().contains(goal) || !sources().contains(start)) return false;
  if (!cycles_) cycles_ = std::make_unique<CycleCheck<LinkTable>>(*this, exclusive_, memory_);
  return cycles_->closes_cycle(goal, start);
}

void LinkTable::append(std::uint32_t from, std::uint32_t to) {
  const auto link = static_cast<std::uint32_t>(size());
  if (link == no_link) raise(ErrorCode::out_of_range, {"a relation holds 2^32 - 1 links at most"});
  ++version_;
  if (cycles_) cycles_->note(from, to);
  incoming_.append(to);
  Undo undo([&] {
    incoming_.erase(link);
    if (outgoing_.size() > link) outgoing_.erase(link);
  });
  if (exclusive_) {
    sole_links_.insert(from);
  } else {
    outgoing_.append(from);
    if (!pairs_) pairs_ = std::make_unique<Pairs>(memory_);
    pairs_->links.emplace(pair_key(from, to), link);
  }
  undo.dismiss();
}

void LinkTable::append_all(std::span<const Entity> sources, std::uint32_t to) {
  if (sources.empty()) return;
  ++version_;
  for (std::size_t at = 0; cycles_ && at < sources.size(); ++at)
    cycles_->note(sources[at].index(), to);
  Undo undo([this, before = size()] { sole_links_.truncate(before); });
  sole_links_.insert_indices(sources);
  incoming_.append(to, static_cast<std::uint32_t>(sources.size()));
  undo.dismiss();
}

void LinkTable::retarget(std::uint32_t link, std::uint32_t to) {
  if (cycles_) cycles_->note(source(link), to);
  incoming_.append(to);
  incoming_.erase(link);
  sole_links_.swap_rows(link, link);  // a new shape, so that kept queries look at bases again
  ++version_;
}

void LinkTable::erase(std::uint32_t link) noexcept {
  ++version_;
  if (exclusive_) {
    sole_links_.erase(source(link));
  } else {
    const auto last = static_cast<std::uint32_t>(size() - 1);
    pairs_->links.find(pair_key(source(last), target(last)))->second = link;
    pairs_->links.erase(pair_key(source(link), target(link)));
    outgoing_.erase(link);
  }
  incoming_.erase(link);
}

void LinkTable::erase_families(std::span<const std::uint32_t> sources) noexcept {
  ++version_;
  const auto link_of = [this](std::uint32_t source) {
    return static_cast<std::uint32_t>(sole_links_.row_of(source));
  };
  for (const std::uint32_t source : sources) incoming_.condemn(link_of(source));
  std::uint32_t parent = Entity::null_index;
  for (const std::uint32_t source : sources) {
    const std::uint32_t link = link_of(source);
    if (std::exchange(parent, target(link)) != target(link)) incoming_.erase_owner(parent);
    sole_links_.erase(source);
    incoming_.erase_condemned(link);
  }
}

void LinkTable::reorder(End end, std::span<const std::uint32_t> links) {
  ++version_;
  if (end == End::target) return incoming_.reorder(links);
  if (!exclusive_) outgoing_.reorder(links);
}

void LinkTable::move_last(End end, std::uint32_t link) noexcept {
  ++version_;
  if (end == End::target) return incoming_.move_last(link);
  if (!exclusive_) outgoing_.move_last(link);
}

void LinkTable::clear() noexcept {
  ++version_;
  cycles_.reset();
  incoming_.clear();
  sole_links_.clear();
  outgoing_.clear();
  if (pairs_) pairs_->links.clear();
}

void LinkTable::shrink_to_fit() {
  ++version_;  // a kept query may point into the ids
  cycles_.reset();
  incoming_.shrink_to_fit();
  sole_links_.shrink_to_fit();
  outgoing_.shrink_to_fit();
  if (pairs_) pairs_->links.rehash(0);
}

MemoryUsage LinkTable::memory_usage() const noexcept {
  const std::size_t buckets = pairs_ ? pairs_->links.bucket_count() : 0;
  return incoming_.memory_usage() + sole_links_.memory_usage() + outgoing_.memory_usage() +
         MemoryUsage{buckets * (sizeof(Pairs::Entry) + 1)} +
         (cycles_ ? cycles_->memory_usage() : MemoryUsage{});
}

void LinkTable::validate(std::string_view name) const {
  sources().validate();
  targets().validate();
  ensure(incoming_.is_consistent() && outgoing_.is_consistent(), name,
         "each link is in the lists of its two ends");
  ensure((exclusive_ ? sole_links_.size() : outgoing_.size()) == size(), name,
         "each link has a source");
  for (std::uint32_t link = 0; link < size(); ++link) {
    ensure(find(source(link), target(link)) == link, name, "a pair finds its link");
  }
}

}  // namespace tarn::detail
