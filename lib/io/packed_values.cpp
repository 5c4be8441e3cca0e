#include "packed_values.hpp"

#include <algorithm>
#include <string>

#include <tarn/core/error.hpp>

#include "bytes.hpp"
#include "staged_parts.hpp"

namespace tarn::detail::io {
namespace {

struct Measurer {
  Extent* extent;
  std::size_t most_depth;

  void put(char /*byte*/) const noexcept { ++extent->bytes; }
  void put(std::string_view bytes) const noexcept { extent->bytes += bytes.size(); }
  void hold(std::size_t count, std::size_t weight) const noexcept {
    extent->memory += std::uint64_t{count} * weight;
  }
  static void check_keys(const Type& map, std::span<const MapEntry> entries) {
    const auto tie = [&map](MapEntry a, MapEntry b) { return map.key().equal(a.key, b.key); };
    const auto found = std::ranges::adjacent_find(entries, tie);
    if (found == entries.end()) return;
    raise(ErrorCode::invalid_argument,
          {"cannot save a ", map.name(), ": two of its keys are both written as ",
           map.key().to_text(found->key)});
  }
  [[nodiscard]] bool reach(std::size_t depth) const noexcept {
    extent->depth = std::max(extent->depth, depth);
    return extent->depth <= most_depth;
  }
};

struct Packer {
  Output* out;

  void put(auto bytes) const { out->put(bytes); }
  static void hold(std::size_t /*count*/, std::size_t /*weight*/) noexcept {}
  static void check_keys(const Type& /*map*/, std::span<const MapEntry> /*entries*/) noexcept {}
  static bool reach(std::size_t /*depth*/) noexcept { return true; }
};

/// Seven bits to a byte, the lowest first; the top bit says that more follow.
void pack_count(const auto& out, std::uint64_t count) {
  for (; count >= 0x80; count >>= 7U) out.put(static_cast<char>(count | 0x80U));
  out.put(static_cast<char>(count));
}

template <class Out>
void pack_into(const Out& out, const Shape& shape, const void* value, std::size_t depth);

template <class Out>
void pack_entries(const Out& out, const Shape& shape, const void* map, std::size_t depth) {
  const std::vector<MapEntry> entries = shape.type->entries(map);
  pack_count(out, entries.size());
  for (const Shape* part : shape.parts) out.hold(entries.size(), part->weight + entry_overhead);
  out.check_keys(*shape.type, entries);
  for (const auto [key, value] : entries) {
    pack_into(out, *shape.parts[0], key, depth);
    if (value != nullptr) pack_into(out, *shape.parts[1], value, depth);
  }
}

template <class Out>
void pack_elements(const Out& out, const Shape& shape, const void* sequence, std::size_t depth) {
  const Type& type = *shape.type;
  const Shape& element = *shape.parts[0];
  const std::size_t count = type.count(sequence);
  const std::size_t stride = element.type->size();
  const void* first = type.data(sequence);
  if (type.kind() != Kind::array) {
    pack_count(out, count);
    out.hold(count, element.weight);
  }
  if (element.flat) {
    if (count != 0 && out.reach(depth + element.height)) out.put(chars_at(first, count * stride));
    return;
  }
  for (std::size_t at = 0; at < count; ++at) {
    pack_into(out, element, offset_by(first, at * stride), depth);
  }
}

template <class Out>
void pack_into(const Out& out, const Shape& shape, const void* value, std::size_t depth) {
  const Type& type = *shape.type;
  if (!out.reach(depth + shape.height)) return;
  if (shape.flat || type.kind() == Kind::boolean) return out.put(chars_at(value, type.size()));
  switch (type.kind()) {
    case Kind::string: {
      const std::string_view text = *static_cast<const std::string*>(value);
      pack_count(out, text.size());
      return out.put(text);
    }
    case Kind::structure:
      for (std::size_t at = 0; at < shape.parts.size(); ++at) {
        pack_into(out, *shape.parts[at], type.fields()[at].in(value), depth + 1);
      }
      return;
    case Kind::stand_in:
      return pack_into(out, *shape.parts[0], stand_in_for(type, value).get(), depth);
    case Kind::variant: {
      const std::size_t index = index_held(type, value);
      pack_count(out, index);
      out.hold(1, shape.parts[index]->weight);
      return pack_into(out, *shape.parts[index], type.data(value), depth + 1);
    }
    case Kind::map:
    case Kind::set:
      return pack_entries(out, shape, value, depth + 1);
    default:
      return pack_elements(out, shape, value, depth + 1);
  }
}

}  // namespace

bool Extent::add(const Shape& shape, const void* value, std::size_t most_depth) {
  pack_into(Measurer{this, most_depth}, shape, value, 0);
  return depth <= most_depth;
}

void pack(Output& out, const Shape& shape, const void* value) {
  pack_into(Packer{&out}, shape, value, 0);
}

void put_count(Output& out, std::uint64_t count) { pack_count(Packer{&out}, count); }

std::size_t index_held(const Type& type, const void* variant) {
  const Field* held = type.held(variant);
  if (held != nullptr) return static_cast<std::size_t>(held - type.alternatives().data());
  raise(ErrorCode::invalid_argument,
        {"cannot write a ", type.name(), " that an exception has left without a value"});
}

}  // namespace tarn::detail::io
