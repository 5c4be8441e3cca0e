#include "array.hpp"

#include <cstring>

namespace tarn::detail::table {
namespace {

void push_bit(std::vector<std::uint8_t>& bits, std::size_t at, bool bit) {
  if (at % 8 == 0) bits.push_back(0);
  if (bit) bits.back() |= static_cast<std::uint8_t>(1U << (at % 8));
}

bool bit_at(const std::vector<std::uint8_t>& bits, std::size_t at) noexcept {
  return ((bits[at / 8] >> (at % 8)) & 1) != 0;
}

void push_bytes(std::vector<std::uint8_t>& data, const void* bytes, std::size_t size) {
  const auto* first = static_cast<const std::uint8_t*>(bytes);
  data.insert(data.end(), first, first + size);
}

void close_row(Array& array, bool is_valid) {
  if (array.layout == Array::Layout::bytes) {
    array.offsets.push_back(static_cast<std::int32_t>(array.data.size()));
  } else if (array.layout == Array::Layout::list) {
    array.offsets.push_back(static_cast<std::int32_t>(array.children.front().length));
  }
  push_bit(array.validity, array.length++, is_valid);
}

}  // namespace

void Array::add_scalar(std::string_view bytes) {
  if (layout == Layout::bits) {
    push_bit(data, length, bytes.front() != 0);
  } else {
    push_bytes(data, bytes.data(), bytes.size());
  }
  close_row(*this, true);
}

std::int32_t Array::code_for(std::string_view bytes) {
  Array& values = children.front();
  const auto [entry, is_new] =
      codes.by_value.try_emplace(std::string(bytes), static_cast<std::int32_t>(values.length));
  if (is_new) values.add_scalar(bytes);
  return entry->second;
}

void Array::add_code(std::int32_t code) {
  push_bytes(data, &code, sizeof(code));
  close_row(*this, true);
}

void Array::end_row() { close_row(*this, true); }

std::size_t Array::add_null() {
  std::size_t touched = 1;
  if (layout == Layout::bits) push_bit(data, length, false);
  if (layout == Layout::structure) {
    for (Array& child : children) touched += child.add_null();
  }
  data.resize(data.size() + width);
  ++null_count;
  close_row(*this, false);
  return touched;
}

bool Array::is_null(std::size_t row) const noexcept { return !bit_at(validity, row); }

std::string_view Array::scalar_at(std::size_t row) const noexcept {
  if (layout == Layout::bits) return {bit_at(data, row) ? "\1" : "\0", 1};
  const char* first = reinterpret_cast<const char*>(data.data());
  if (layout == Layout::fixed) return {first + (row * width), width};
  return {first + offset_at(row), offset_at(row + 1) - offset_at(row)};
}

std::size_t Array::code_at(std::size_t row) const noexcept {
  std::int32_t code = 0;
  std::memcpy(&code, &data[row * sizeof(code)], sizeof(code));
  return static_cast<std::size_t>(code);
}

}  // namespace tarn::detail::table
