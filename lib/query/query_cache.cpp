#include <atomic>
#include <utility>

#include <tarn/query/query_cache.hpp>
#include <tarn/query/ranking.hpp>

namespace tarn::detail {

/// Sole use of a cache, if no other thread has it. It never waits.
class QueryCache::Turn {
 public:
  explicit Turn(const QueryCache& cache) noexcept
      : in_use_(cache.in_use_), granted_(!in_use_.exchange(true, std::memory_order_acquire)) {}
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn() {
    if (granted_) in_use_.store(false, std::memory_order_release);
  }

  explicit operator bool() const noexcept { return granted_; }

 private:
  std::atomic_ref<bool> in_use_;
  bool granted_;
};

struct QueryCache::Rankings {
  const void* kind = nullptr;
  Ranking ranking;
  std::shared_ptr<Rankings> others;
};

QueryCache::QueryCache() noexcept = default;

QueryCache::QueryCache(const QueryCache& other) noexcept : shared_(other.shared_) {}

QueryCache& QueryCache::operator=(const QueryCache& other) noexcept {
  if (this == &other) return *this;
  stamped_ = false;
  matches_.reset();
  rankings_.reset();
  shared_ = other.shared_;
  return *this;
}

QueryCache::~QueryCache() = default;

void QueryCache::share() { shared_ = std::make_shared<QueryCache>(); }

QueryCache::Lookup QueryCache::look_up(const Stamp& stamp) const noexcept {
  if (shared_) return shared_->look_up(stamp);
  const Turn turn(*this);
  if (!turn) return {};
  if (stamped_ && stamp_ == stamp) return {.matches = matches_, .worth_keeping = true};
  stamped_ = false;
  matches_.reset();
  return {};
}

void QueryCache::keep(const Stamp& stamp, std::shared_ptr<const Matches> matches) const noexcept {
  if (shared_) return shared_->keep(stamp, std::move(matches));
  const Turn turn(*this);
  if (!turn || (!matches && stamped_ && stamp_ == stamp)) return;
  stamped_ = true;
  stamp_ = stamp;
  matches_ = std::move(matches);
}

std::shared_ptr<Ranking> QueryCache::ranking(const void* kind) const {
  if (shared_) return shared_->ranking(kind);
  const Turn turn(*this);
  if (!turn) return std::make_shared<Ranking>();
  std::shared_ptr<Rankings>* entry = &rankings_;
  while (*entry && (*entry)->kind != kind) entry = &(*entry)->others;
  if (!*entry) (*entry = std::make_shared<Rankings>())->kind = kind;
  return {*entry, &(*entry)->ranking};
}

}  // namespace tarn::detail
