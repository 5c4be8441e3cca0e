#include "support/failures.hpp"

#include <algorithm>
#include <cstdlib>
#include <new>

#include <tarn/core/undo.hpp>

namespace tarn::test {
namespace {

thread_local Allocations so_far;
thread_local bool allocations_can_fail = false;

void* acquire(std::size_t bytes, std::size_t alignment) {
  if (allocations_can_fail) Fuse::tick();
  void* block = nullptr;
  if (posix_memalign(&block, std::max(alignment, sizeof(void*)), std::max<std::size_t>(bytes, 1)) !=
      0) {
    throw std::bad_alloc();
  }
  return block;
}

void* counted_new(std::size_t bytes, std::align_val_t alignment) {
  void* block = acquire(bytes, static_cast<std::size_t>(alignment));
  ++so_far.count;
  so_far.bytes += bytes;
  return block;
}

void* counted_new_or_null(std::size_t bytes, std::align_val_t alignment) noexcept {
  try {
    return counted_new(bytes, alignment);
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}

constexpr std::align_val_t usual_alignment{__STDCPP_DEFAULT_NEW_ALIGNMENT__};

}  // namespace

Allocations allocations_in(FunctionRef<void()> action) {
  const Allocations before = so_far;
  action();
  return {.count = so_far.count - before.count, .bytes = so_far.bytes - before.bytes};
}

CountingResource::~CountingResource() {
  EXPECT_EQ(bytes_in_use_, 0U) << "memory outlives the resource that it came from";
}

void* CountingResource::do_allocate(std::size_t bytes, std::size_t alignment) {
  void* block = acquire(bytes, alignment);
  bytes_in_use_ += bytes;
  return block;
}

void CountingResource::do_deallocate(void* block, std::size_t bytes, std::size_t /*alignment*/) {
  bytes_in_use_ -= bytes;
  std::free(block);
}

Outcome fail_step(std::size_t step, FunctionRef<void()> action) {
  const Fuse fuse(step);
  allocations_can_fail = true;
  const detail::Undo disarm([] { allocations_can_fail = false; });
  try {
    action();
  } catch (const Fuse::Blown&) {
    return Outcome::threw;
  }
  return fuse.blown() ? Outcome::absorbed : Outcome::completed;
}

}  // namespace tarn::test

// A sanitizer brings its own of each form, so all that can be paired must be replaced together.

void* operator new(std::size_t bytes) {
  return tarn::test::counted_new(bytes, tarn::test::usual_alignment);
}
void* operator new(std::size_t bytes, std::align_val_t alignment) {
  return tarn::test::counted_new(bytes, alignment);
}
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  return tarn::test::counted_new_or_null(bytes, tarn::test::usual_alignment);
}
void* operator new(std::size_t bytes, std::align_val_t alignment,
                   const std::nothrow_t& /*tag*/) noexcept {
  return tarn::test::counted_new_or_null(bytes, alignment);
}

void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*bytes*/) noexcept { std::free(block); }
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*bytes*/, std::align_val_t /*alignment*/) noexcept {
  std::free(block);
}
void operator delete(void* block, const std::nothrow_t& /*tag*/) noexcept { std::free(block); }
void operator delete(void* block, std::align_val_t /*alignment*/,
                     const std::nothrow_t& /*tag*/) noexcept {
  std::free(block);
}
