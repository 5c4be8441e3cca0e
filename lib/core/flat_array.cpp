#include <algorithm>
#include <cstring>
#include <limits>
#include <string>

#include <tarn/core/error.hpp>
#include <tarn/core/flat_array.hpp>

namespace tarn::detail {
namespace {

void check_element_count(std::size_t count, std::size_t element_size) {
  if (count <= std::size_t{std::numeric_limits<std::ptrdiff_t>::max()} / element_size) return;
  raise(ErrorCode::out_of_range, {"no array can hold ", std::to_string(count), " values of ",
                                  std::to_string(element_size), " bytes"});
}

}  // namespace

RawArray::RawArray(const RawArray& other)
    : RawArray(other.memory_, other.element_size_, other.alignment_) {
  *this = other;
}

RawArray::RawArray(RawArray&& other) noexcept
    : RawArray(other.memory_, other.element_size_, other.alignment_) {
  *this = std::move(other);
}

RawArray& RawArray::operator=(const RawArray& other) {
  if (this == &other) return *this;
  reserve(other.size_);
  size_ = other.size_;
  if (size_ != 0) std::memcpy(data_, other.data_, size_ * element_size_);
  return *this;
}

RawArray& RawArray::operator=(RawArray&& other) noexcept {
  if (this == &other) return *this;
  free_block();
  data_ = std::exchange(other.data_, nullptr);
  size_ = std::exchange(other.size_, 0);
  capacity_ = std::exchange(other.capacity_, 0);
  memory_ = other.memory_;
  return *this;
}

RawArray::~RawArray() { free_block(); }

void RawArray::reserve(std::size_t count) {
  if (count > capacity_) reallocate(count);
}

void RawArray::shrink_to_fit() {
  if (size_ != capacity_) reallocate(size_);
}

void RawArray::grow_by(std::size_t count) {
  if (count <= capacity_ - size_) return;
  check_element_count(count, element_size_);
  reallocate(size_ + std::max(count, size_));
}

void RawArray::append_copies(std::size_t count, const void* value) {
  if (count == 0) return;
  grow_by(count);
  std::byte* first = static_cast<std::byte*>(data_) + (size_ * element_size_);
  size_ += count;

  // Copies what is done onto what is not, from a stretch that doubles until it fills a page.
  const std::size_t total = count * element_size_;
  std::size_t stretch = element_size_;
  std::memcpy(first, value, stretch);
  for (std::size_t done = stretch; done < total;) {
    std::memcpy(first + done, first, std::min(stretch, total - done));
    done += stretch;
    if (stretch < 4096) stretch = done;
  }
}

void RawArray::reallocate(std::size_t capacity) {
  check_element_count(capacity, element_size_);
  void* block = nullptr;
  if (capacity != 0) {
    block = memory_.allocate(capacity * element_size_, alignment_);
    if (size_ != 0) std::memcpy(block, data_, size_ * element_size_);
  }
  free_block();
  data_ = block;
  capacity_ = capacity;
}

void RawArray::free_block() noexcept {
  if (data_ != nullptr) memory_.deallocate(data_, capacity_ * element_size_, alignment_);
}

}  // namespace tarn::detail
