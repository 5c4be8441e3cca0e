#include "files.hpp"

#include <istream>

#include <boost/locale/encoding_utf.hpp>

#include <tarn/core/error.hpp>
#include <tarn/io/reading.hpp>

namespace tarn::detail::io {
namespace {

constexpr std::size_t read_block = std::size_t{64} << 10U;

/// `text` in the units of `To`. What is already in them is left as it is, even if it is not UTF-8.
template <class To, class From>
std::basic_string<To> recoded(std::basic_string_view<From> text) {
  if constexpr (std::is_same_v<To, From>) {
    return std::basic_string<To>(text);
  } else {
    return boost::locale::conv::utf_to_utf<To>(text.data(), text.data() + text.size());
  }
}

}  // namespace

std::string text_of(const std::filesystem::path& path) {
  return recoded<char, std::filesystem::path::value_type>(path.native());
}

std::filesystem::path path_of(std::string_view text) {
  return recoded<std::filesystem::path::value_type>(text);
}

void check_file_size(std::uint64_t size, std::string_view name, const Limits& limits) {
  if (size > limits.file_bytes) raise_limit(name, "its size", "file_bytes", limits.file_bytes);
}

std::string read_all(std::uint64_t expected, std::string_view name, const Limits& limits,
                     FunctionRef<std::size_t(std::span<char>)> read) {
  check_file_size(expected, name, limits);
  std::string bytes;
  if (expected >= bytes.max_size()) {
    raise(ErrorCode::out_of_range, {name, ": it is larger than this program can address"});
  }
  bytes.resize(static_cast<std::size_t>(expected) + 1);
  for (std::size_t size = 0;;) {
    if (size == bytes.size()) bytes.resize(size + read_block);
    const std::size_t got = read(std::span(bytes).subspan(size));
    if (got == 0) {
      bytes.resize(size);
      return bytes;
    }
    size += got;
    check_file_size(size, name, limits);
  }
}

std::string read_stream(std::istream& in, std::string_view name, const Limits& limits) {
  if (!in) raise(ErrorCode::io, {"cannot read ", name, ": the stream is not open, or has failed"});
  // Through the buffer, so that a stream which throws at its end can be read too.
  return read_all(0, name, limits, [&](std::span<char> room) {
    try {
      return static_cast<std::size_t>(in.rdbuf()->sgetn(room.data(), std::ssize(room)));
    } catch (const std::ios_base::failure& failure) {
      raise(ErrorCode::io, {"cannot read ", name, ": ", failure.code().message()});
    }
  });
}

}  // namespace tarn::detail::io
