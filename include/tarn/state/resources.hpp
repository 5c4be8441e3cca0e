#pragma once

#include <concepts>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <tarn/core/error.hpp>
#include <tarn/core/first_error.hpp>
#include <tarn/core/modules.hpp>
#include <tarn/core/type_key.hpp>
#include <tarn/core/undo.hpp>
#include <tarn/core/value_traits.hpp>
#include <tarn/state/command_queue.hpp>
#include <tarn/state/type_map.hpp>
#include <tarn/state/value_ops.hpp>

namespace tarn {

/// Whether saves leave this type out: a window, a socket, a cache. If it is a resource, so do
/// clones and checkpoints, and `restore` leaves it alone. Give the type `static constexpr bool
/// tarn_transient = true;`, or specialise.
template <class T>
    struct is_transient : std::bool_constant < requires {
  requires T::tarn_transient;
}>{};

namespace detail {

struct ResourceAccess;

/// The place of one type of resource. It lasts as long as the ledger, filled or not.
class ResourceSlot {
 public:
  ResourceSlot(const TypeKey& type, bool is_transient, bool is_copyable) noexcept
      : key(&type), transient(is_transient), copyable(is_copyable) {}
  ResourceSlot(const ResourceSlot&) = delete;
  ResourceSlot& operator=(const ResourceSlot&) = delete;
  virtual ~ResourceSlot() = default;

  /// Null if it is empty.
  [[nodiscard]] virtual void* value() noexcept = 0;
  virtual void reset() noexcept = 0;
  [[nodiscard]] virtual std::unique_ptr<ResourceSlot> make_empty() const = 0;
  /// `other` is a filled, copyable slot of the same type.
  virtual void copy_from(const ResourceSlot& other) = 0;
  /// Moves `incoming` in, given `ops`. A value that is replaced keeps its address.
  virtual void assign(void* incoming) = 0;
  /// Exchanges values with a slot of the same type. A value that is replaced keeps its address.
  virtual void trade(ResourceSlot& other) = 0;

  const TypeKey* key;
  const ValueOps* ops = nullptr;  ///< null unless copies of the ledger can take it in
  bool transient;
  bool copyable;
  bool copies_safely = false;
};

template <class T>
class ResourceOf final : public ResourceSlot {
 public:
  ResourceOf() noexcept : ResourceSlot(type_key<T>, is_transient<T>::value, Copyable<T>) {
    copies_safely = detail::copies_safely<T>;
    if constexpr (has_ops) ops = &value_ops<T>;
  }

  [[nodiscard]] void* value() noexcept override { return held ? std::addressof(*held) : nullptr; }
  void reset() noexcept override { held.reset(); }
  [[nodiscard]] std::unique_ptr<ResourceSlot> make_empty() const override {
    return std::unique_ptr<ResourceSlot>(new ResourceOf);
  }
  void copy_from([[maybe_unused]] const ResourceSlot& other) override {
    if constexpr (Copyable<T> && !is_transient<T>::value) {
      static_cast<void>(&if_this_fails_specialise_tarn_is_copyable_as_false<T>);
      const T& source = *static_cast<const ResourceOf&>(other).held;
      if constexpr (std::is_copy_assignable_v<T>) {
        if (held) return void(*held = source);
      }
      held.emplace(source);
    }
  }

  void assign([[maybe_unused]] void* incoming) override {
    if constexpr (has_ops) put(*static_cast<T*>(incoming));
  }
  T& put(T& value)
    requires Movable<T>
  {
    if (!held) return held.emplace(std::move(value));
    move_over(*held, value);
    return *held;
  }

  void trade([[maybe_unused]] ResourceSlot& other) override {
    if constexpr ((Movable<T> || Copyable<T>) && !is_transient<T>::value) {
      std::optional<T>& theirs = static_cast<ResourceOf&>(other).held;
      std::optional<T> old;
      give(old, held);
      Undo undo([&] { FirstError().attempt([&] { give(held, old); }); });
      give(held, theirs);
      give(theirs, old);
      undo.dismiss();
    }
  }

  std::optional<T> held;

 private:
  static constexpr bool has_ops = Copyable<T> && Movable<T> && !is_transient<T>::value;

  static void give(std::optional<T>& to, std::optional<T>& from) {
    if (!from) return to.reset();
    if constexpr (std::is_assignable_v<T&, decltype(move_if_safe(*from))>) {
      if (to) return void(*to = move_if_safe(*from));
    }
    to.emplace(move_if_safe(*from));
  }
};

}  // namespace detail

/// One value per type, for a whole Ledger. Changes act at once. A reference is good until that
/// resource is removed, and resources outlive every component.
class Resources {
 public:
  Resources(const detail::CommandQueue& queue, detail::Modules& modules, Memory memory);
  Resources(const Resources&) = delete;
  Resources& operator=(const Resources&) = delete;
  ~Resources();

  /// Adds or replaces.
  template <detail::Movable T>
  T& set(T value) {
    return slot_for<T>().put(value);
  }

  /// `set`, built from `args`. A value that cannot be moved is destroyed before the new one is
  /// built.
  template <class T, class... Args>
    requires std::constructible_from<T, Args...>
  T& emplace(Args&&... args) {
    if constexpr (detail::Movable<T>) {
      return set(T(std::forward<Args>(args)...));
    } else {
      return slot_for<T>().held.emplace(std::forward<Args>(args)...);
    }
  }

  /// Throws if there is none.
  template <class T>
  [[nodiscard]] T& get() {
    return *checked(lookup<T>());
  }
  template <class T>
  [[nodiscard]] const T& get() const {
    return *checked(lookup<T>());
  }

  template <class T>
  [[nodiscard]] T* try_get() noexcept {
    return lookup<T>();
  }
  template <class T>
  [[nodiscard]] const T* try_get() const noexcept {
    return lookup<T>();
  }

  template <class T>
  [[nodiscard]] bool has() const noexcept {
    return lookup<T>() != nullptr;
  }

  template <class T>
  bool remove() {
    queue_->check_not_frozen(detail::type_name<T>);
    if (!has<T>()) return false;
    find(detail::type_key<std::remove_const_t<T>>)->reset();
    return true;
  }

 private:
  friend detail::ResourceAccess;

  [[nodiscard]] detail::ResourceSlot* find(const detail::TypeKey& key) const noexcept {
    return static_cast<detail::ResourceSlot*>(by_key_.find(key));
  }
  detail::ResourceSlot& add(std::unique_ptr<detail::ResourceSlot> slot);

  template <class T>
  [[nodiscard]] T* lookup() const noexcept {
    using Value = std::remove_const_t<T>;
    auto* slot = static_cast<detail::ResourceOf<Value>*>(find(detail::type_key<Value>));
    return slot != nullptr && slot->held ? std::addressof(*slot->held) : nullptr;
  }

  template <class T>
  static T* checked(T* value) {
    if (value == nullptr) {
      detail::raise(ErrorCode::missing,
                    {"the ledger has no resource ", detail::type_name<std::remove_const_t<T>>});
    }
    return value;
  }

  template <class T>
  detail::ResourceOf<T>& slot_for() {
    queue_->check_not_frozen(detail::type_name<T>);
    detail::ResourceSlot* slot = find(detail::type_key<T>);
    if (slot == nullptr) slot = &add(std::make_unique<detail::ResourceOf<T>>());
    return static_cast<detail::ResourceOf<T>&>(*slot);
  }

  detail::TypeMap by_key_;
  std::vector<std::unique_ptr<detail::ResourceSlot>> slots_;
  const detail::CommandQueue* queue_;
  detail::Modules* modules_;
};

/// The way in for copies and saves, which do not know the types.
struct detail::ResourceAccess {
  /// In the order of first use.
  static std::span<const std::unique_ptr<ResourceSlot>> slots_of(const Resources& all) noexcept {
    return all.slots_;
  }
  /// Null if the type has none yet.
  static ResourceSlot* find(const Resources& all, const TypeKey& key) noexcept {
    return all.find(key);
  }
  /// The slot for the type of `model`, made if need be.
  static ResourceSlot& slot_like(Resources& all, const ResourceSlot& model) {
    ResourceSlot* slot = all.find(*model.key);
    return slot != nullptr ? *slot : all.add(model.make_empty());
  }
};

}  // namespace tarn
