// Reading and writing values without parts. They go through `memcpy`, because an `int64` may be a
// `long` or a `long long`, and an enum is neither.
#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>
#include <cstring>
#include <limits>
#include <optional>
#include <utility>

#include <tarn/core/error.hpp>
#include <tarn/reflect/type.hpp>

#include "text.hpp"

namespace tarn {
namespace {

/// Calls `fn` with a zero of the C++ type of a number's kind.
template <class Fn>
auto with_number(Kind kind, const Fn& fn) {
  switch (kind) {
    case Kind::int8:
      return fn(std::int8_t{});
    case Kind::int16:
      return fn(std::int16_t{});
    case Kind::int32:
      return fn(std::int32_t{});
    case Kind::int64:
      return fn(std::int64_t{});
    case Kind::uint8:
      return fn(std::uint8_t{});
    case Kind::uint16:
      return fn(std::uint16_t{});
    case Kind::uint32:
      return fn(std::uint32_t{});
    case Kind::uint64:
      return fn(std::uint64_t{});
    case Kind::float32:
      return fn(float{});
    default:
      return fn(double{});
  }
}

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

template <class To, class From>
std::optional<To> fitted(From number) noexcept {
  using Limits = std::numeric_limits<To>;
  if constexpr (std::integral<To> && std::integral<From>) {
    if (!std::in_range<To>(number)) return std::nullopt;
  } else if constexpr (std::integral<To>) {
    const bool inside =
        number >= static_cast<From>(Limits::min()) && number < std::ldexp(1.0, Limits::digits);
    if (!inside || std::trunc(number) != number) return std::nullopt;
  } else if constexpr (std::floating_point<From>) {
    const auto rounded = static_cast<To>(number);
    if (std::isinf(rounded) != std::isinf(number) || (rounded == 0) != (number == 0))
      return std::nullopt;
  }
  return static_cast<To>(number);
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
  Scalar number = read_number(type.element().kind(), value);
  const auto* with_sign = std::get_if<std::int64_t>(&number);
  const auto bits = with_sign != nullptr
                        ? *with_sign
                        : static_cast<std::int64_t>(std::get<std::uint64_t>(number));
  const auto named = std::ranges::find(type.enumerators(), bits, &Enumerator::value);
  if (named != type.enumerators().end()) return named->name;
  return number;
}

bool write_enum(const Type& type, void* value, const Scalar& scalar) {
  const auto* name = std::get_if<std::string>(&scalar);
  if (name == nullptr) return write_number(type.element().kind(), value, scalar);
  const auto named = std::ranges::find(type.enumerators(), *name, &Enumerator::name);
  if (named == type.enumerators().end()) return false;
  const Kind stored = type.element().kind();
  return write_number(stored == Kind::uint64 ? Kind::int64 : stored, value, named->value);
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
  constexpr std::array<std::string_view, 19> names{
      "boolean", "int8",   "int16",    "int32",     "int64",  "uint8",  "uint16",
      "uint32",  "uint64", "float32",  "float64",   "string", "entity", "enumeration",
      "array",   "vector", "optional", "structure", "opaque"};
  const auto index = static_cast<std::size_t>(kind);
  return index < names.size() ? names[index] : "unknown";
}

Scalar Type::read(const void* value) const {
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
  if (try_write(*this, value, scalar)) return;
  detail::raise(ErrorCode::invalid_argument,
                {detail::scalar_text(scalar), " is not a value of ", name()});
}

}  // namespace tarn
