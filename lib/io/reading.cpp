#include <algorithm>
#include <limits>

#include <tarn/io/reading.hpp>

namespace tarn::detail::io {

void raise_bad_file(std::string_view where, std::string_view cause) {
  raise(ErrorCode::bad_file, {where, ": ", cause});
}

void raise_limit(std::string_view where, std::string_view what, std::string_view member,
                 std::uint64_t limit) {
  raise(ErrorCode::out_of_range, {where, ": ", what, " is past the limit of ",
                                  std::to_string(limit), "; see Limits::", member});
}

void Reading::warn(Where where, const std::string& cause) {
  if (options_->strict) raise_bad_file(where(), cause);
  if (causes_.size() > limits().warnings || !causes_.insert(cause).second) return;
  report_.warnings.push_back(causes_.size() <= limits().warnings
                                 ? where() + ": " + cause
                                 : "there are more warnings; see Limits::warnings");
}

void Reading::admit(std::size_t file_bytes) noexcept {
  constexpr std::uint64_t most = std::numeric_limits<std::uint64_t>::max();
  const std::uint64_t rate = limits().memory_per_byte;
  const bool overflows = rate != 0 && file_bytes > (most - allowance_) / rate;
  allowance_ = overflows ? most : allowance_ + (file_bytes * rate);
}

void Reading::claim(Where where, std::uint64_t count, std::uint64_t bytes_each) {
  const std::uint64_t most = std::min<std::uint64_t>(allowance_, PTRDIFF_MAX);
  if (bytes_each != 0 && count > most / bytes_each) {
    raise(ErrorCode::out_of_range, {where(),
                                    ": this claims more memory than a file of its size may; "
                                    "see Limits::memory_bytes and Limits::memory_per_byte"});
  }
  allowance_ -= count * bytes_each;
}

}  // namespace tarn::detail::io
