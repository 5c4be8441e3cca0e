#pragma once

#include <concepts>
#include <type_traits>
#include <utility>

namespace tarn {

template <class Signature>
class FunctionRef;

/// A reference to something callable, which must outlive it. It never allocates.
template <class Result, class... Args>
class FunctionRef<Result(Args...)> {
 public:
  template <class Fn>
    requires(!std::same_as<Fn, FunctionRef> && std::is_invocable_r_v<Result, const Fn&, Args...>)
  FunctionRef(const Fn& fn) noexcept
      : target_(&fn), call_([](const void* target, Args... args) -> Result {
          return (*static_cast<const Fn*>(target))(std::forward<Args>(args)...);
        }) {}

  Result operator()(Args... args) const { return call_(target_, std::forward<Args>(args)...); }

 private:
  const void* target_;
  Result (*call_)(const void*, Args...);
};

}  // namespace tarn
