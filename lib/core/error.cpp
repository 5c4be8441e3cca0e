#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <string>

#include <tarn/core/error.hpp>

namespace tarn {
namespace {

std::atomic<ErrorHandler> error_handler = nullptr;

}  // namespace

ErrorHandler set_error_handler(ErrorHandler handler) noexcept {
  return error_handler.exchange(handler);
}

}  // namespace tarn

namespace tarn::detail {

void raise(ErrorCode code, std::initializer_list<std::string_view> parts) {
  std::string message = "tarn: ";
  for (const std::string_view part : parts) message += part;
  if (const ErrorHandler handler = error_handler) handler(Error(code, message));
#ifdef __cpp_exceptions
  throw Error(code, message);
#else
  std::fprintf(stderr, "%s\n", message.c_str());
  std::abort();
#endif
}

void raise_dead(Entity entity, std::string_view type) {
  raise(ErrorCode::dead_entity, {"entity ", to_string(entity), " is not alive",
                                 type.empty() ? "" : ", so it has no ", type});
}

void raise_missing(Entity entity, std::string_view type) {
  raise(ErrorCode::missing, {"entity ", to_string(entity), " has no ", type});
}

void raise_key_taken(std::string_view entity, std::string_view type, std::string_view holder) {
  raise(ErrorCode::invalid_argument, {"entity ", entity, " cannot have this ", type,
                                      ": its key is unique, and entity ", holder, " has it"});
}

void raise_no_row(std::size_t row, std::size_t size, std::string_view type) {
  if (size == 0) raise(ErrorCode::out_of_range, {type, " has no rows: it is empty"});
  raise(ErrorCode::out_of_range,
        {type, " has no row ", std::to_string(row), ": its size is ", std::to_string(size)});
}

void ensure(bool holds, std::string_view owner, std::string_view rule) {
  if (!holds) raise(ErrorCode::corrupt, {owner, " breaks the rule that ", rule});
}

}  // namespace tarn::detail
