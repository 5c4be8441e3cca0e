// How the body of a loop ends it early.
#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <tarn/core/platform.h>

namespace tarn {

/// What the body of `each`, `each_pool` or `walk` returns if it may stop the loop. A body that
/// never stops returns nothing. In a `walk`, `skip` leaves out all that is below this entity;
/// elsewhere it is `next`.
enum class Flow : std::uint8_t { next, stop, skip };

namespace detail {

/// True, or the one compile error of a body whose result would be ignored.
template <class Result>
consteval bool check_flow() {
  constexpr bool fits = std::is_void_v<Result> || std::same_as<Result, Flow>;
  static_assert(fits,
                "tarn: the body of a loop returns nothing; to stop early, return tarn::Flow::stop, "
                "and tarn::Flow::next otherwise");
  return fits;
}

/// Calls a body, and returns whether the loop goes on.
template <class Body, class... Args>
[[TARN_ALWAYS_INLINE]] inline Flow step(Body& body, Args&&... args) {
  if constexpr (std::same_as<decltype(body(std::forward<Args>(args)...)), Flow>) {
    return body(std::forward<Args>(args)...);
  } else {
    body(std::forward<Args>(args)...);
    return Flow::next;
  }
}

}  // namespace detail

/// A reference to the body of a loop, which must outlive it and returns a `Flow` or nothing.
template <class... Args>
class LoopBody {
 public:
  template <class Fn>
    requires(!std::same_as<Fn, LoopBody> && std::invocable<const Fn&, Args...>)
  LoopBody(const Fn& fn) noexcept : target_(&fn), call_(call<Fn>) {}

  Flow operator()(Args... args) const { return call_(target_, args...); }

 private:
  template <class Fn>
  static Flow call(const void* target, Args... args) {
    static_cast<void>(detail::check_flow<std::invoke_result_t<const Fn&, Args...>>());
    return detail::step(*static_cast<const Fn*>(target), std::move(args)...);
  }

  const void* target_;
  Flow (*call_)(const void*, Args...);
};

}  // namespace tarn
