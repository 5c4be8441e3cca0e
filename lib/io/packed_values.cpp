#include "packed_values.hpp"

#include <string>

#include "bytes.hpp"

namespace tarn::detail::io {
namespace {

/// Stands in for an `Output`.
struct ByteCounter {
  std::size_t bytes = 0;

  void put(char /*byte*/) noexcept { ++bytes; }
  void put(std::string_view more) noexcept { bytes += more.size(); }
};

/// Seven bits to a byte, the lowest first; the top bit says that more follow.
template <class Out>
void pack_count(Out& out, std::size_t count) {
  for (; count >= 0x80; count >>= 7U) out.put(static_cast<char>(count | 0x80U));
  out.put(static_cast<char>(count));
}

template <class Out>
void pack_into(Out& out, const Shape& shape, const void* value) {
  const Type& type = *shape.type;
  if (shape.flat || type.kind() == Kind::boolean) return out.put(chars_at(value, type.size()));
  if (type.kind() == Kind::string) {
    const std::string& text = *static_cast<const std::string*>(value);
    pack_count(out, text.size());
    return out.put(text);
  }
  if (type.kind() == Kind::structure) {
    for (std::size_t at = 0; at < shape.parts.size(); ++at) {
      pack_into(out, *shape.parts[at], type.fields()[at].in(value));
    }
    return;
  }
  const Shape& element = *shape.parts[0];
  const std::size_t count = type.count(value);
  const std::size_t stride = element.type->size();
  const void* first = type.data(value);
  if (type.kind() != Kind::array) pack_count(out, count);
  if (element.flat) return out.put(chars_at(first, count * stride));
  for (std::size_t at = 0; at < count; ++at) pack_into(out, element, offset_by(first, at * stride));
}

}  // namespace

std::size_t packed_size(const Shape& shape, const void* value) {
  ByteCounter counter;
  pack_into(counter, shape, value);
  return counter.bytes;
}

void pack(Output& out, const Shape& shape, const void* value) { pack_into(out, shape, value); }

void Unpacker::expect(const Shape& shape, std::size_t count) {
  if (shape.least_bytes != 0 && count > rest_.size() / shape.least_bytes) {
    raise_bad_file(where_(), "it counts " + std::to_string(count) + " values, but holds fewer");
  }
  reading_->claim(where_, count, shape.weight);
}

void Unpacker::unpack(const Shape& shape, void* value, std::size_t depth) {
  const Type& type = *shape.type;
  if (shape.flat) {
    take(type.size()).copy(static_cast<char*>(value), type.size());
  } else if (type.kind() == Kind::boolean) {
    *static_cast<bool*>(value) = take_flag();
  } else if (type.kind() == Kind::string) {
    *static_cast<std::string*>(value) = take(take_count());
  } else if (depth == reading_->limits().depth) {
    raise_limit(where_(), "nesting", "depth", depth);
  } else if (type.kind() == Kind::structure) {
    for (std::size_t at = 0; at < shape.parts.size(); ++at) {
      unpack(*shape.parts[at], type.fields()[at].in(value), depth + 1);
    }
  } else {
    unpack_elements(shape, value, depth + 1);
  }
}

void Unpacker::unpack_elements(const Shape& shape, void* sequence, std::size_t depth) {
  const Type& type = *shape.type;
  const Shape& element = *shape.parts[0];
  std::size_t count = type.length();
  if (type.kind() != Kind::array) {
    count = type.kind() == Kind::vector ? take_count() : static_cast<std::size_t>(take_flag());
    expect(element, count);
    type.resize(sequence, 0);
    type.resize(sequence, count);
  }
  const std::size_t stride = element.type->size();
  void* first = type.data(sequence);
  if (element.flat) {
    take(count * stride).copy(static_cast<char*>(first), count * stride);
  } else {
    for (std::size_t at = 0; at < count; ++at)
      unpack(element, offset_by(first, at * stride), depth);
  }
}

void Unpacker::finish() const {
  if (!rest_.empty()) raise_bad_file(where_(), "there are bytes after its last value");
}

std::string_view Unpacker::take(std::size_t size) {
  if (size > rest_.size()) raise_bad_file(where_(), "its bytes end inside a value");
  const std::string_view taken = rest_.substr(0, size);
  rest_.remove_prefix(size);
  return taken;
}

std::size_t Unpacker::take_count() {
  std::size_t count = 0;
  for (unsigned shift = 0; shift < 63; shift += 7) {
    const auto byte = static_cast<unsigned char>(take(1)[0]);
    count |= std::size_t{byte & 0x7FU} << shift;
    if (byte < 0x80) return count;
  }
  raise_bad_file(where_(), "a count has more than 63 bits");
}

bool Unpacker::take_flag() {
  const char byte = take(1)[0];
  if (byte != 0 && byte != 1) raise_bad_file(where_(), "a flag is neither 0 nor 1");
  return byte == 1;
}

}  // namespace tarn::detail::io
