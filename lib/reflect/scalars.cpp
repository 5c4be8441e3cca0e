// Reading and writing values without parts. They go through `memcpy`, because an `int64` may be a
// `long` or a `long long`, and an enum is neither.
#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <concepts>
#include <cstring>
#include <memory>
#include <optional>
#include <utility>

#include <tarn/core/error.hpp>
#include <tarn/reflect/descriptions.hpp>
#include <tarn/reflect/numbers.hpp>

#include "text.hpp"

namespace tarn {
namespace {

using detail::fitted;
using detail::with_number;

Scalar read_number(Kind kind, const void* value) {
  return with_number(kind, [value]<class T>(T number) -> Scalar {
    std::memcpy(&number, value, sizeof(T));
    if constexpr (std::floating_point<T>) {
      return double{number};
    } else {
      return std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>{number};
    }
  });
}

bool write_number(Kind kind, void* value, const Scalar& scalar) {
  return with_number(kind, [&]<class T>(T /*zero*/) {
    std::optional<T> number;
    if (const auto* given = std::get_if<std::int64_t>(&scalar)) number = fitted<T>(*given);
    if (const auto* given = std::get_if<std::uint64_t>(&scalar)) number = fitted<T>(*given);
    if (const auto* given = std::get_if<double>(&scalar)) number = fitted<T>(*given);
    if (number) std::memcpy(value, &*number, sizeof(T));
    return number.has_value();
  });
}

Scalar read_enum(const Type& type, const void* value) {
  std::string names;
  const auto rest = detail::split_enum(
      type, detail::whole_at(type, value), type.is_flags(),
      [&](const auto& one) { names.append(names.empty() ? "" : "|").append(one.name); });
  if (!rest) return names;
  const Scalar number = read_number(type.element().kind(), &*rest);
  return names.empty() ? number : names + '|' + detail::scalar_text(number);
}

/// One name, or of flags also a number.
std::optional<std::int64_t> bits_named(const Type& type, std::string_view name) {
  const auto named = std::ranges::find(type.enumerators(), name, &Enumerator::name);
  if (named != type.enumerators().end()) return named->value;
  if (!type.is_flags()) return std::nullopt;
  return with_number(type.element().kind(), [name](auto number) -> std::optional<std::int64_t> {
    if constexpr (std::is_integral_v<decltype(number)>) {
      const char* const end = std::to_address(name.end());
      const auto [stop, error] = std::from_chars(std::to_address(name.begin()), end, number);
      if (error == std::errc{} && stop == end) return static_cast<std::int64_t>(number);
    }
    return std::nullopt;
  });
}

bool write_enum(const Type& type, void* value, const Scalar& scalar) {
  const auto* text = std::get_if<std::string>(&scalar);
  if (text == nullptr) return write_number(type.element().kind(), value, scalar);
  std::int64_t bits = 0;
  for (std::size_t at = 0, end = 0; at <= text->size(); at = end + 1) {
    end = std::min(type.is_flags() ? text->find('|', at) : std::string::npos, text->size());
    const auto more = bits_named(type, std::string_view(*text).substr(at, end - at));
    if (!more) return false;
    bits |= *more;
  }
  std::memcpy(value, &bits, type.size());
  return true;
}

template <class T>
bool write_exactly(void* value, const Scalar& scalar) {
  const T* given = std::get_if<T>(&scalar);
  if (given != nullptr) *static_cast<T*>(value) = *given;
  return given != nullptr;
}

bool try_write(const Type& type, void* value, const Scalar& scalar) {
  switch (type.kind()) {
    case Kind::boolean:
      return write_exactly<bool>(value, scalar);
    case Kind::string:
      return write_exactly<std::string>(value, scalar);
    case Kind::entity:
      return write_exactly<Entity>(value, scalar);
    case Kind::enumeration:
      return write_enum(type, value, scalar);
    default:
      return type.kind() < Kind::string && write_number(type.kind(), value, scalar);
  }
}

}  // namespace

std::string_view to_string(Kind kind) noexcept {
  constexpr std::array<std::string_view, 23> names{
      "boolean",  "int8",      "int16",   "int32",  "int64",  "uint8",       "uint16",  "uint32",
      "uint64",   "float32",   "float64", "string", "entity", "enumeration", "array",   "vector",
      "optional", "structure", "opaque",  "map",    "set",    "variant",     "stand_in"};
  const auto index = static_cast<std::size_t>(kind);
  return index < names.size() ? names[index] : "unknown";
}

std::uint64_t detail::whole_at(const Type& type, const void* value) noexcept {
  const Type* integer = internals(type).element;
  const Kind kind = (integer != nullptr ? *integer : type).kind();
  const auto spare = static_cast<unsigned>(64 - (8 * type.size()));
  std::uint64_t bits = 0;
  std::memcpy(&bits, value, type.size());
  if (kind < Kind::int8 || kind > Kind::int64) return bits;
  return static_cast<std::uint64_t>(static_cast<std::int64_t>(bits << spare) >> spare);
}

std::optional<std::uint64_t> detail::split_enum(const Type& type, std::uint64_t bits, bool as_flags,
                                                FunctionRef<void(const Enumerator&)> fn) {
  const auto all = type.enumerators();
  if (!as_flags || bits == 0) {
    const auto named = std::ranges::find(all, static_cast<std::int64_t>(bits), &Enumerator::value);
    if (named == all.end()) return bits;
    fn(*named);
    return std::nullopt;
  }
  const std::uint64_t width = ~std::uint64_t{0} >> (64 - (8 * type.size()));
  std::uint64_t rest = bits;
  for (const bool single : {true, false}) {
    for (const Enumerator& one : all) {
      const auto own = static_cast<std::uint64_t>(one.value);
      if (std::has_single_bit(own & width) != single || (own & ~bits) != 0 || (own & rest) == 0)
        continue;
      fn(one);
      rest &= ~own;
    }
  }
  return rest != 0 ? std::optional(rest) : std::nullopt;
}

Scalar Type::read(const void* value) const {
  if (kind() == Kind::stand_in) return element().read(detail::stand_in_for(*this, value).get());
  if (kind() > Kind::enumeration) {
    detail::raise(ErrorCode::invalid_argument, {name(), " has parts: read those one by one"});
  }
  switch (kind()) {
    case Kind::boolean:
      return *static_cast<const unsigned char*>(value) != 0;
    case Kind::string:
      return *static_cast<const std::string*>(value);
    case Kind::entity:
      return *static_cast<const Entity*>(value);
    case Kind::enumeration:
      return read_enum(*this, value);
    default:
      return read_number(kind(), value);
  }
}

void Type::write(void* value, const Scalar& scalar) const {
  if (kind() == Kind::stand_in) {
    const detail::ValueBox stand_in(element().data_.ops);
    element().write(stand_in.get(), scalar);
    return data_.convert.from(stand_in.get(), value);
  }
  if (try_write(*this, value, scalar)) return;
  detail::raise(ErrorCode::invalid_argument,
                {detail::scalar_text(scalar), " is not a value of ", name()});
}

}  // namespace tarn
