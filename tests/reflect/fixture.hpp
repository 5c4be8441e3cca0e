#pragma once

#include <cstdint>
#include <sstream>
#include <string>

#include <gtest/gtest.h>

#include <tarn/reflect.hpp>

#include "support/errors.hpp"

namespace tarn::test {

struct Label {
  std::string text;
  Entity owner{};
};
BOOST_DESCRIBE_STRUCT(Label, (), (text, owner))

struct Tint {
  using tarn_storage = PooledComponent<Tint>;
  std::int32_t shade = 0;
  Entity source{};
};
BOOST_DESCRIBE_STRUCT(Tint, (), (shade, source))

struct Mark {};

/// The fields of `Label` and of `Tint`, for their run-time twins.
inline Layout label_layout() {
  return {.fields = {{"text", &type_of<std::string>()}, {"owner", &type_of<Entity>()}}};
}
inline Layout tint_layout() {
  return {.fields = {{"shade", &type_of<std::int32_t>()}, {"source", &type_of<Entity>()}}};
}

inline std::string printed(Ledger& ledger, Entity entity) {
  return (std::ostringstream() << ledger[entity]).str();
}

/// It does not fit inside a `std::string`.
inline std::string long_text(int number) { return std::string(30, '.') + std::to_string(number); }

}  // namespace tarn::test
