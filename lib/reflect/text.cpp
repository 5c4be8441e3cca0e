// Values as text, for people.
#include "text.hpp"

#include <array>
#include <charconv>
#include <cstring>
#include <utility>

#include "type_graph.hpp"

namespace tarn {
namespace detail {
namespace {

struct ScalarText {
  std::string operator()(bool value) const { return value ? "true" : "false"; }
  std::string operator()(Entity value) const { return to_string(value); }
  std::string operator()(auto number) const {
    std::array<char, 32> digits{};
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr};
  }
  std::string operator()(const std::string& value) const {
    constexpr std::string_view hex = "0123456789abcdef";
    std::string text = "\"";
    for (const char letter : value) {
      const auto code = static_cast<unsigned char>(letter);
      if (letter == '"' || letter == '\\' || letter == '\n') {
        text += {'\\', letter == '\n' ? 'n' : letter};
      } else if (code < 0x20 || code == 0x7F) {
        text += {'\\', 'x', hex[code / 16], hex[code % 16]};
      } else {
        text += letter;
      }
    }
    return text + '"';
  }
};

/// As `std::chrono` prints it.
std::string unit_text(TimeUnit unit) {
  constexpr std::array<std::pair<TimeUnit, std::string_view>, 6> known{{{{1, 1'000'000'000}, "ns"},
                                                                        {{1, 1'000'000}, "us"},
                                                                        {{1, 1000}, "ms"},
                                                                        {{1, 1}, "s"},
                                                                        {{60, 1}, "min"},
                                                                        {{3600, 1}, "h"}}};
  for (const auto& [one, text] : known) {
    if (one == unit) return std::string(text);
  }
  return '[' + std::to_string(unit.numerator) + '/' + std::to_string(unit.denominator) + "]s";
}

std::string leaf_text(const Type& type, const void* value) {
  if (type.kind() == Kind::opaque) return '<' + std::to_string(type.size()) + " bytes>";
  const Scalar scalar = type.read(value);
  if (type.kind() == Kind::float32)
    return ScalarText{}(static_cast<float>(std::get<double>(scalar)));
  const auto* name = std::get_if<std::string>(&scalar);
  return type.kind() == Kind::enumeration && name != nullptr ? *name : scalar_text(scalar);
}

bool has_text(const Type& type) noexcept {
  return type.kind() != Kind::opaque && (type.kind() != Kind::structure || !type.fields().empty());
}

void append_text(std::string& text, const Type& type, const void* value) {
  const char* separator = "";
  if (type.kind() == Kind::structure) {
    text += '{';
    for (const Field& field : type.fields()) {
      text += std::exchange(separator, ", ") + field.name + ": ";
      append_text(text, *field.type, field.in(value));
    }
    text += '}';
  } else if (type.kind() == Kind::optional) {
    if (type.count(value) != 0) return append_text(text, type.element(), type.data(value));
    text += "none";
  } else if (type.kind() == Kind::stand_in) {
    append_text(text, type.element(), stand_in_for(type, value).get());
  } else if (type.kind() == Kind::variant) {
    const Field* held = type.held(value);
    text += held != nullptr ? held->name : "valueless";
    if (held == nullptr || !has_text(*held->type)) return;
    append_text(text += ' ', *held->type, type.data(value));
  } else if (is_keyed(type.kind())) {
    text += '{';
    for (const MapEntry& entry : type.entries(value)) {
      append_text(text += std::exchange(separator, ", "), type.key(), entry.key);
      if (entry.value != nullptr) append_text(text += ": ", type.element(), entry.value);
    }
    text += '}';
  } else if (is_sequence(type.kind())) {
    text += '[';
    for_each_element(type, value, [&](const void* element) {
      append_text(text += std::exchange(separator, ", "), type.element(), element);
    });
    text += ']';
  } else {
    text += leaf_text(type, value);
    if (const auto unit = type.unit()) text += unit_text(*unit);
  }
}

}  // namespace

std::string scalar_text(const Scalar& scalar) { return std::visit(ScalarText{}, scalar); }

}  // namespace detail

std::string Type::to_text(const void* value) const {
  std::string text;
  if (detail::has_text(*this)) detail::append_text(text, *this, value);
  return text;
}

}  // namespace tarn
