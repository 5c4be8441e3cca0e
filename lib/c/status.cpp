#include <algorithm>
#include <array>
#include <exception>
#include <new>
#include <string>
#include <string_view>

#include "boundary.hpp"

namespace tarn::c {
namespace {

/// The message has room of its own, so that recording a failure cannot fail.
struct LastCall {
  tarn_status status;
  std::array<char, 1024> message;
};

thread_local LastCall last_call{};

tarn_status record(tarn_status status, std::string_view message) noexcept {
  last_call.status = status;
  last_call.message[message.copy(last_call.message.data(), last_call.message.size() - 1)] = '\0';
  return status;
}

static_assert(static_cast<unsigned>(ErrorCode::conflict) + 1 == TARN_ERROR_CONFLICT);

[[maybe_unused]] tarn_status status_for(ErrorCode code) noexcept {
  return static_cast<tarn_status>(static_cast<unsigned>(code) + 1);
}

}  // namespace

tarn_status status_of(FunctionRef<void()> call) noexcept {
#ifdef __cpp_exceptions
  try {
    call();
  } catch (const Error& error) {
    return record(status_for(error.code()), error.what());
  } catch (const std::bad_alloc&) {
    return record(TARN_ERROR_NO_MEMORY, "tarn: out of memory");
  } catch (const std::exception& error) {
    return record(TARN_ERROR_EXCEPTION, error.what());
  } catch (...) {
    return record(TARN_ERROR_EXCEPTION, "tarn: C++ code threw what is no std::exception");
  }
#else
  call();
#endif
  return record(TARN_OK, "");
}

void check_callback(tarn_status status) {
  if (status == TARN_OK) [[likely]]
    return;
  // A callback that passes on the failure of a call of its own passes on the message too.
  const std::string_view cause = last_call.status == status ? last_call.message.data() : "";
  detail::raise(status <= TARN_ERROR_CONFLICT ? static_cast<ErrorCode>(status - 1)
                                              : ErrorCode::invalid_argument,
                {"a C callback returned the status ", std::to_string(status),
                 cause.empty() ? "" : " after ", cause});
}

void raise_null(std::string_view what) {
  detail::raise(ErrorCode::invalid_argument, {what, " is a null pointer"});
}

extern "C" {

tarn_status tarn_last_status() { return last_call.status; }

const char* tarn_last_message() { return last_call.message.data(); }

}  // extern "C"
}  // namespace tarn::c
