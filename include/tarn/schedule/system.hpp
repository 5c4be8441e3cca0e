// Turns a function or an object into a system, by reading its parameters.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

#include <tarn/core/by_value.hpp>
#include <tarn/core/value_traits.hpp>
#include <tarn/schedule/access.hpp>
#include <tarn/schedule/parameters.hpp>

namespace tarn::detail {

class System {
 public:
  System() = default;
  System(const System&) = delete;
  System& operator=(const System&) = delete;
  virtual ~System() = default;

  /// Builds the parameters for a ledger, unless it has them. It may register types.
  virtual void bind(World& world) = 0;
  virtual void unbind() noexcept = 0;
  /// It must be bound. Returns what a condition does, and true for any other.
  virtual bool call(const SystemCall& call) = 0;

  Access access;
};

template <class Fn, class Parameters, class Indices>
class SystemOf;

template <class Fn, class... Declared, std::size_t... I>
class SystemOf<Fn, TypeList<Declared...>, std::index_sequence<I...>> final : public System {
 public:
  explicit SystemOf(Fn fn) : fn_(std::move(fn)) { (ParameterFor<Declared>::declare(access), ...); }

  void bind(World& world) override {
    if (!bound_) bound_.emplace(world);
  }
  void unbind() noexcept override { bound_.reset(); }

  bool call([[maybe_unused]] const SystemCall& call) override {
    // Braces go from left to right on every compiler, so the same missing resource is named.
    // NOLINTNEXTLINE(misc-const-correctness): true only of a system without parameters
    [[maybe_unused]] Arguments arguments{
        {static_cast<Kept<I, Declared>&>(*bound_).parameter.get(call)}...};
    const auto run = [&] {
      return fn_(static_cast<Declared&&>(static_cast<Argument<I, Declared>&>(arguments).value)...);
    };
    if constexpr (std::is_void_v<decltype(run())>) {
      return run(), true;
    } else {
      return run();
    }
  }

 private:
  template <std::size_t, class T>
  struct Kept {
    ParameterFor<T> parameter;
  };
  struct Bound : Kept<I, Declared>... {
    explicit Bound([[maybe_unused]] World& world)
        : Kept<I, Declared>{ParameterFor<Declared>(world)}... {}
  };

  template <std::size_t, class T>
  struct Argument {
    decltype(std::declval<ParameterFor<T>&>().get(std::declval<const SystemCall&>())) value;
  };
  struct Arguments : Argument<I, Declared>... {};

  Fn fn_;
  std::optional<Bound> bound_;
};

template <class Result, class Fn, class... Declared>
consteval bool has_form(TypeList<Declared...> /*parameters*/) {
  return std::same_as<std::invoke_result_t<Fn&, Declared...>, Result> &&
         (std::is_void_v<Result> || !(std::same_as<Declared, Commands&> || ...));
}

consteval bool check_parameters(TypeList<> /*parameters*/) { return true; }

/// True, or one compile error, in whose context the compiler names the first wrong parameter.
template <class Declared, class... Rest>
consteval bool check_parameters(TypeList<Declared, Rest...> /*parameters*/) {
  static_assert(SystemParameter<Declared>,
                "tarn: a system takes only Query, Resource, StorageRef, RelationRef, Seconds, "
                "Remainders, Commands&, Ledger& and const Ledger&");
  if constexpr (SystemParameter<Declared>) {
    return check_parameters(TypeList<Rest...>{});
  } else {
    return false;
  }
}

template <class Fn, class... Declared>
std::unique_ptr<System> make_system([[maybe_unused]] Fn fn, TypeList<Declared...> /*parameters*/) {
  if constexpr (check_parameters(TypeList<Declared...>{})) {
    using Made = SystemOf<Fn, TypeList<Declared...>, std::index_sequence_for<Declared...>>;
    return std::unique_ptr<System>(new Made(std::move(fn)));
  } else {
    return nullptr;
  }
}

/// A system, or if the `Result` is `bool` a condition. Null for a null function pointer.
template <class Result, class Fn>
std::unique_ptr<System> make_system_giving([[maybe_unused]] Fn fn) {
  constexpr bool has_signature =
      requires { requires detail::has_form<Result, Fn>(decltype(detail::parameters_of(fn)){}); };
  static_assert(has_signature || !std::is_void_v<Result>,
                "tarn: a system is a function, or an object with one operator(), that returns void "
                "and has no auto parameter");
  static_assert(has_signature || std::is_void_v<Result>,
                "tarn: a condition takes what a system takes, but for Commands, and returns bool");
  if constexpr (has_signature) {
    if constexpr (std::is_pointer_v<Fn>) {
      if (fn == nullptr) return nullptr;
    }
    using Parameters = decltype(detail::parameters_of(fn));
    return detail::make_system(std::move(fn), Parameters{});
  } else {
    return nullptr;
  }
}

}  // namespace tarn::detail
