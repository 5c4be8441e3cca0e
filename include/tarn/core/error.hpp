#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

#include <tarn/core/entity.hpp>
#include <tarn/core/platform.h>

namespace tarn {

enum class ErrorCode : std::uint8_t {
  dead_entity,       ///< the handle is null, stale or was never issued
  missing,           ///< the entity lacks the component or link, or the ledger the resource
  out_of_range,      ///< no such row, or a size past a limit
  invalid_argument,  ///< any other argument that cannot be right
  stale_pool,        ///< the pool that a `PoolId` named has gone
  invalidated,       ///< what a loop walks changed under it
  busy,              ///< the call is not allowed in a loop, a hook or a parallel body
  registration,      ///< a type is registered too late, or not at all
  not_copyable,      ///< a value would have to be copied, and cannot be
  read_only,         ///< a write to what can only be read
  cycle,             ///< a requirement or link would close a cycle
  feedback,          ///< hooks keep setting each other off
  corrupt,           ///< `validate` found a broken invariant
  io,                ///< a file or a stream cannot be read or written
  bad_file,          ///< what a file holds is damaged, malformed or does not fit its types
  conflict,          ///< a patch is for another state than the ledger's
};

/// What tarn throws on misuse and bad input. `what()` names the entity, the type and the cause.
class TARN_EXPORT Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}

  [[nodiscard]] ErrorCode code() const noexcept { return code_; }

 private:
  ErrorCode code_;
};

using ErrorHandler = void (*)(const Error& error);

/// `handler` sees each error first, on the thread that met it, and must not call tarn. If it
/// returns, the error is thrown; or, if the library was built without exceptions, it is printed to
/// `stderr` and the program aborts. One serves all ledgers. Returns the old one, at first null.
ErrorHandler set_error_handler(ErrorHandler handler) noexcept;

namespace detail {

#ifdef TARN_CHECKS
inline constexpr bool checked_subscripts = true;
#else
inline constexpr bool checked_subscripts = false;
#endif

/// The one place that errors leave the library from. The message is `parts`, joined.
[[noreturn, TARN_COLD]] void raise(ErrorCode code, std::initializer_list<std::string_view> parts);

[[noreturn, TARN_COLD]] void raise_dead(Entity entity, std::string_view type);
[[noreturn, TARN_COLD]] void raise_missing(Entity entity, std::string_view type);
[[noreturn, TARN_COLD]] void raise_key_taken(std::string_view entity, std::string_view type,
                                             std::string_view holder);
[[noreturn, TARN_COLD]] void raise_no_row(std::size_t row, std::size_t size, std::string_view type);

/// For `validate`: raises `ErrorCode::corrupt` with `rule` unless it `holds`.
void ensure(bool holds, std::string_view owner, std::string_view rule);

}  // namespace detail
}  // namespace tarn
