#include "patch_format.hpp"

#include <algorithm>
#include <vector>

#include <tarn/io/checksum.hpp>
#include <tarn/reflect/descriptions.hpp>

namespace tarn::detail::io {
namespace {

void add_outline(changes::Digest& digest, const Type& any, std::vector<const Type*>& enclosing) {
  const Type& type = as_written(any);
  const auto outer = std::ranges::find(enclosing, &type);
  digest.add(static_cast<std::uint64_t>(type.kind()));
  if (outer != enclosing.end() && type.kind() == Kind::structure) return;
  const TypeData& data = internals(type);
  digest.add(type.kind() == Kind::opaque ? type.size() : type.length());
  digest.add(data.fields.size() + data.enumerators.size());
  for (const Field& field : data.fields) digest.add(field.name);
  for (const auto& [name, value] : data.enumerators) {
    digest.add(name);
    digest.add(static_cast<std::uint64_t>(value));
  }
  if (data.unit) {
    digest.add(static_cast<std::uint64_t>(data.unit->numerator));
    digest.add(static_cast<std::uint64_t>(data.unit->denominator));
  }
  enclosing.push_back(&type);
  for_each_part(data, [&](const Type& part) { add_outline(digest, part, enclosing); });
  enclosing.pop_back();
}

}  // namespace

std::uint32_t fingerprint_of(const Type& type) {
  changes::Digest digest;
  std::vector<const Type*> enclosing;
  add_outline(digest, type, enclosing);
  return static_cast<std::uint32_t>(digest.result());
}

std::uint32_t patch_checksum(std::string_view bytes) noexcept {
  Checksum checksum;
  checksum.add(bytes);
  return static_cast<std::uint32_t>(checksum.value());
}

}  // namespace tarn::detail::io
