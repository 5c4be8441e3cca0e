// What `diff`, `hash` and a `History` look at.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <tarn/core/entity.hpp>
#include <tarn/core/platform.h>
#include <tarn/fwd.hpp>
#include <tarn/state/typed_column.hpp>

namespace tarn {
namespace detail {
struct Snapshot;
namespace changes {
class Focus;
}  // namespace changes
}  // namespace detail

/// Refers to a ledger or a checkpoint.
class TARN_DETAIL_HANDLE StateRef {
 public:
  /// It throws inside a loop, a hook, a system or `defer`.
  StateRef(const Ledger& ledger);
  /// It throws if the checkpoint is empty.
  StateRef(const Checkpoint& checkpoint);

  explicit StateRef(const detail::World& state) noexcept : world(&state) {}
  explicit StateRef(const detail::Snapshot& state) noexcept : snapshot(&state) {}

  // One is null.
  const detail::World* world = nullptr;
  const detail::Snapshot* snapshot = nullptr;
};

/// Some types and entities: at first all, but for the transient types. Each call gives a new scope,
/// and a type counts in each of its roles.
class Scope {
 public:
  /// Just these types, and those of any earlier `only`. They may be transient.
  template <class... Ts>
  [[nodiscard]] Scope only() const {
    return with({named<Ts>(true)...});
  }
  [[nodiscard]] Scope only(std::string_view name) const {
    return with({{nullptr, nullptr, std::string(name), true}});
  }

  template <class... Ts>
  [[nodiscard]] Scope except() const {
    return with({named<Ts>(false)...});
  }
  [[nodiscard]] Scope except(std::string_view name) const {
    return with({{nullptr, nullptr, std::string(name), false}});
  }

  /// Just these entities, alive or not, and the links between them. It has no resources.
  [[nodiscard]] Scope entities(std::span<const Entity> chosen) const;
  [[nodiscard]] Scope entities(std::initializer_list<Entity> chosen) const {
    return entities(std::span(chosen));
  }

 private:
  friend detail::changes::Focus;

  struct Named {
    const detail::TypeKey* key;
    const detail::TypeKey* relation_key;
    std::string name;  // without a key
    bool is_wanted;
  };

  template <class T>
  static Named named(bool is_wanted) {
    return {&detail::type_key<std::remove_const_t<T>>, &detail::relation_key<T>, {}, is_wanted};
  }
  [[nodiscard]] Scope with(std::initializer_list<Named> more) const;

  std::vector<Named> types_;
  std::optional<std::vector<Entity>> entities_;  // sorted
};

}  // namespace tarn
