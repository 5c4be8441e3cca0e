#include <utility>

#include <boost/unordered/unordered_flat_map.hpp>

#include <tarn/changes/handle_map.hpp>
#include <tarn/core/error.hpp>
#include <tarn/core/undo.hpp>

namespace tarn {

struct HandleMap::Pairs {
  using Map = boost::unordered_flat_map<Entity, Entity>;

  static Entity find(const Map& map, Entity key) noexcept {
    const auto found = map.find(key);
    return found != map.end() ? found->second : Entity{};
  }

  Map locals;
  Map remotes;
};

HandleMap::HandleMap() noexcept = default;
HandleMap::HandleMap(const HandleMap& other)
    : pairs_(other.pairs_ ? std::make_unique<Pairs>(*other.pairs_) : nullptr) {}
HandleMap::HandleMap(HandleMap&& other) noexcept = default;
HandleMap::~HandleMap() = default;

HandleMap& HandleMap::operator=(HandleMap other) noexcept {
  pairs_ = std::move(other.pairs_);
  return *this;
}

Entity HandleMap::local(Entity remote) const noexcept {
  return pairs_ ? Pairs::find(pairs_->locals, remote) : Entity{};
}

Entity HandleMap::remote(Entity local) const noexcept {
  return pairs_ ? Pairs::find(pairs_->remotes, local) : Entity{};
}

std::size_t HandleMap::size() const noexcept { return pairs_ ? pairs_->locals.size() : 0; }

void HandleMap::add(Entity remote, Entity local) {
  if (!remote || !local || this->local(remote) || this->remote(local)) {
    detail::raise(ErrorCode::invalid_argument,
                  {"cannot map entity ", to_string(remote), " to ", to_string(local),
                   ": one of them is null, or is mapped already"});
  }
  if (!pairs_) pairs_ = std::make_unique<Pairs>();
  pairs_->locals.emplace(remote, local);
  detail::Undo undo([&] { pairs_->locals.erase(remote); });
  pairs_->remotes.emplace(local, remote);
  undo.dismiss();
}

void HandleMap::forget(Entity remote) noexcept {
  if (!pairs_) return;
  pairs_->remotes.erase(local(remote));
  pairs_->locals.erase(remote);
}

}  // namespace tarn
