// What a system may take. Each `Parameter` says what its type uses, is built once for a ledger, and
// gives the argument of each call.
#pragma once

#include <concepts>
#include <type_traits>

#include <tarn/core/seconds.hpp>
#include <tarn/ledger/commands.hpp>
#include <tarn/ledger/ledger.hpp>
#include <tarn/schedule/access.hpp>
#include <tarn/schedule/remainders.hpp>
#include <tarn/schedule/resource.hpp>

namespace tarn::detail {

/// What one call of a system is given.
struct SystemCall {
  World& world;
  Seconds step;
  Commands& commands;
};

template <class T>
struct Parameter {
  using unknown = void;
};

/// For a parameter that keeps nothing between calls.
struct Stateless {
  explicit Stateless(World& /*world*/) noexcept {}
};

template <>
struct Parameter<Seconds> : Stateless {
  using Stateless::Stateless;
  static void declare(Access& /*access*/) noexcept {}
  static Seconds get(const SystemCall& call) noexcept { return call.step; }
};

template <>
struct Parameter<Commands&> : Stateless {
  using Stateless::Stateless;
  static void declare(Access& /*access*/) noexcept {}
  static Commands& get(const SystemCall& call) noexcept { return call.commands; }
};

template <>
struct Parameter<Ledger&> : Stateless {
  using Stateless::Stateless;
  static void declare(Access& access) noexcept { access.take_ledger(); }
  static Ledger& get(const SystemCall& call) noexcept { return *call.world.owner; }
};

template <>
struct Parameter<const Ledger&> : Stateless {
  using Stateless::Stateless;
  static void declare(Access& access) noexcept { access.read_everything(); }
  static const Ledger& get(const SystemCall& call) noexcept { return *call.world.owner; }
};

template <class T>
struct Parameter<Resource<T>> : Stateless {
  using Stateless::Stateless;
  static void declare(Access& access) { access.use<T>(Access::Kind::resource); }
  static Resource<T> get(const SystemCall& call) { return call.world.resources.get<T>(); }
};

/// For a handle that is good for as long as the ledger. Each call gets a copy, so that a system
/// cannot change the one that is kept.
template <class Handle>
struct KeptHandle {
  explicit KeptHandle(World& world) : handle(world) {}
  [[nodiscard]] Handle get(const SystemCall& /*call*/) const { return handle; }

  Handle handle;
};

template <>
struct Parameter<Remainders> : KeptHandle<Remainders> {
  using KeptHandle::KeptHandle;
  static void declare(Access& /*access*/) noexcept {}
};

template <class T>
struct Parameter<StorageRef<T>> : KeptHandle<StorageRef<T>> {
  using KeptHandle<StorageRef<T>>::KeptHandle;
  static void declare(Access& access) { access.use<Accessed<T>>(Access::Kind::component); }
};

template <class R>
struct Parameter<RelationRef<R>> : KeptHandle<RelationRef<R>> {
  using KeptHandle<RelationRef<R>>::KeptHandle;
  static void declare(Access& access) { access.use<R>(Access::Kind::relation); }
};

template <class Owner, class... Terms>
struct Parameter<BasicQuery<Owner, Terms...>> : KeptHandle<BasicQuery<Owner, Terms...>> {
  explicit Parameter(World& world) : KeptHandle<BasicQuery<Owner, Terms...>>(world) {
    QueryAccess::selection(this->handle).share_caches();
  }
  static void declare(Access& access) { declare(access, LanesOf<Terms...>{}); }

 private:
  template <class... Lanes>
  static void declare([[maybe_unused]] Access& access, TypeList<Lanes...> /*lanes*/) {
    (declare_lane(access, static_cast<Lanes*>(nullptr)), ...);
  }
  template <class Lane>
  static void declare_lane(Access& access, Lane* /*lane*/) {
    using Value = typename Lane::Value;
    access.use<std::conditional_t<Lane::writes, Value, const Value>>(Access::Kind::component);
  }
  template <class R, bool optional>
  static void declare_lane(Access& access, LinkLane<R, optional>* /*lane*/) {
    if constexpr (!std::is_empty_v<R>) access.use<R>(Access::Kind::relation);
  }
};

/// The `Parameter` of a type as a system declares it: handles may be taken by value or reference.
template <class Declared>
using ParameterFor =
    Parameter<std::conditional_t<std::same_as<std::remove_cvref_t<Declared>, Ledger> ||
                                     std::same_as<std::remove_cvref_t<Declared>, Commands>,
                                 Declared, std::remove_cvref_t<Declared>>>;

template <class Declared>
concept SystemParameter = !requires { typename ParameterFor<Declared>::unknown; };

}  // namespace tarn::detail
