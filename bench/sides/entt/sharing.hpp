// Four ways to give EnTT's entities a Material. The three that share it count users and free a
// value with its last, as tarn does. In each, `acquire(value, users)` gives the component for that
// many entities, and `assign` puts it in place of an old one.
#pragma once

#include <cstring>
#include <memory>

#include <boost/flyweight/flyweight.hpp>
#include <boost/flyweight/hashed_factory.hpp>
#include <boost/flyweight/no_locking.hpp>
#include <boost/flyweight/refcounted.hpp>
#include <boost/flyweight/static_holder.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include "sides/entt/world.hpp"

namespace tarn::bench::with_entt {

/// Four multiplications that do not wait for each other, and one to mix: no more work than tarn's.
struct MaterialHash {
  using is_avalanching = void;

  static std::uint64_t fold(std::uint64_t a, std::uint64_t b) noexcept {
    __extension__ using Wide = unsigned __int128;
    const Wide product = Wide{a ^ 0xA076'1D64'78BD'642FU} * (b ^ 0xE703'7ED1'A0B4'28DBU);
    return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64U);
  }
  std::size_t operator()(const Material& material) const noexcept {
    const auto pair = [bytes = reinterpret_cast<const std::byte*>(&material)](std::size_t at) {
      std::array<std::uint64_t, 2> words{};
      std::memcpy(words.data(), bytes + (at * sizeof words), sizeof words);
      return fold(words[0], words[1]);
    };
    return fold(pair(0) + pair(1), pair(2) + pair(3));
  }
};

struct MaterialEqual {
  bool operator()(const Material& a, const Material& b) const noexcept {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): floats go by their bits, as in tarn
    return std::memcmp(&a, &b, sizeof b) == 0;
  }
};

template <class T>
using MaterialMap = boost::unordered_flat_map<Material, T, MaterialHash, MaterialEqual>;

struct ByCopy {
  using Component = Material;

  static Component acquire(const Material& value, std::size_t /*users*/) { return value; }
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): it is given a stored value
  static const Material& read(const Component& component) { return component; }
};

struct ByFlyweight {
  using Component =
      boost::flyweights::flyweight<Material, boost::flyweights::no_locking,
                                   boost::flyweights::hashed_factory<MaterialHash, MaterialEqual>>;

  static Component acquire(const Material& value, std::size_t /*users*/) {
    return Component(value);
  }
  static void assign(Component& old, const Component& component) { old = component; }
  static const Material& read(const Component& component) { return component.get(); }
};

class BySharedPtr {
 public:
  using Component = std::shared_ptr<const Material>;

  Component acquire(const Material& value, std::size_t /*users*/) {
    Component& entry = known_[value];
    if (!entry) entry = std::make_shared<const Material>(value);
    return entry;
  }
  void assign(Component& old, const Component& component) {
    if (old.use_count() == 2 && old != component) known_.erase(*old);
    old = component;
  }
  static const Material& read(const Component& component) { return *component; }

 private:
  MaterialMap<Component> known_;
};

class ByIndex {
 public:
  struct Component {
    std::uint32_t index;
  };

  Component acquire(const Material& value, std::size_t users) {
    const auto found = known_.find(value);
    const std::uint32_t index = found != known_.end() ? found->second : open(value);
    users_[index] += static_cast<std::uint32_t>(users);
    return {index};
  }
  void assign(Component& old, Component component) {
    if (--users_[old.index] == 0) [[unlikely]]
      close(old.index);
    old = component;
  }
  [[nodiscard]] const Material& read(Component component) const { return values_[component.index]; }

 private:
  [[gnu::noinline]] std::uint32_t open(const Material& value) {
    if (free_.empty()) {
      free_.push_back(static_cast<std::uint32_t>(values_.size()));
      values_.emplace_back();
      users_.push_back(0);
    }
    const std::uint32_t index = free_.back();
    free_.pop_back();
    values_[index] = value;
    known_.emplace(value, index);
    return index;
  }
  [[gnu::noinline]] void close(std::uint32_t index) {
    known_.erase(values_[index]);
    free_.push_back(index);
  }

  MaterialMap<std::uint32_t> known_;
  std::vector<Material> values_;
  std::vector<std::uint32_t> users_;
  std::vector<std::uint32_t> free_;
};

/// Entities with each of `Ts`, which `paint` gives their Materials.
template <class Sharing, class... Ts>
struct Paintable : Populated<Ts...> {
  using Component = typename Sharing::Component;

  std::vector<Material> palette = palette_of(this->input);
  Sharing sharing;
  Storage<Component>& materials = this->registry.template storage<Component>();

  using Populated<Ts...>::Populated;

  void paint() {
    const std::uint32_t* choice = this->input.choice.data();
    for (const entt::entity entity : this->entities) {
      materials.emplace(entity, sharing.acquire(palette[*choice++], 1));
    }
  }

  [[nodiscard]] std::uint64_t result() {
    std::uint64_t sum = 0;
    for (std::size_t i = 0; i < this->entities.size(); ++i) {
      sum += digest(i, sharing.read(materials.get(this->entities[i])));
    }
    return sum;
  }
};

}  // namespace tarn::bench::with_entt
