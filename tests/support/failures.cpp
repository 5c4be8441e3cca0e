#include "support/failures.hpp"

#include <algorithm>
#include <cstdlib>
#include <new>

#include <boost/align/aligned_alloc.hpp>

#include <tarn/core/undo.hpp>

namespace tarn::test {
namespace {

thread_local Allocations so_far;
#ifdef __cpp_exceptions
thread_local const Fuse* allocation_fuse = nullptr;
thread_local Shortage shortage_now = Shortage::passing;
#endif

/// Null if it is to fail. Windows frees in another way what was given an `alignment` other than 0.
void* try_acquire(std::size_t bytes, std::size_t alignment) noexcept {
#ifdef __cpp_exceptions
  if (allocation_fuse != nullptr) {
    if (allocation_fuse->blown() && shortage_now == Shortage::lasting) return nullptr;
    try {
      Fuse::tick();
    } catch (const Fuse::Blown&) {
      return nullptr;
    }
  }
#endif
  bytes = std::max<std::size_t>(bytes, 1);
  if (alignment == 0) return std::malloc(bytes);
  return boost::alignment::aligned_alloc(std::max(alignment, sizeof(void*)), bytes);
}

void* checked(void* block) {
  if (block != nullptr) return block;
#ifdef __cpp_exceptions
  throw Fuse::Blown();
#else
  std::abort();
#endif
}

void* counted_new_or_null(std::size_t bytes, std::align_val_t alignment) noexcept {
  void* block = try_acquire(bytes, static_cast<std::size_t>(alignment));
  if (block == nullptr) return nullptr;
  ++so_far.count;
  so_far.bytes += bytes;
  return block;
}

void* counted_new(std::size_t bytes, std::align_val_t alignment) {
  return checked(counted_new_or_null(bytes, alignment));
}

constexpr std::align_val_t usual_alignment{0};

}  // namespace

#ifdef __MINGW32__
/// lld drops the unwind table of libstdc++'s `do_allocate`. This class emits a copy that has one.
struct Arena : std::pmr::monotonic_buffer_resource {
  ~Arena() override;
};
Arena::~Arena() = default;
#endif

Allocations allocations_in(FunctionRef<void()> action) {
  const Allocations before = so_far;
  action();
  return {.count = so_far.count - before.count, .bytes = so_far.bytes - before.bytes};
}

// NOLINTNEXTLINE(*-exception-escape): only if a failure cannot be reported
CountingResource::~CountingResource() {
  EXPECT_EQ(bytes_in_use_, 0U) << "memory outlives the resource that it came from";
}

void* CountingResource::do_allocate(std::size_t bytes, std::size_t alignment) {
  void* block = checked(try_acquire(bytes, alignment));
  bytes_in_use_ += bytes;
  return block;
}

void CountingResource::do_deallocate(void* block, std::size_t bytes, std::size_t /*alignment*/) {
  bytes_in_use_ -= bytes;
  boost::alignment::aligned_free(block);
}

#ifdef __cpp_exceptions
Outcome fail_step(std::size_t step, FunctionRef<void()> action, Shortage shortage) {
  const Fuse fuse(step);
  allocation_fuse = &fuse;
  shortage_now = shortage;
  const detail::Undo disarm([] { allocation_fuse = nullptr; });
  try {
    action();
  } catch (const Fuse::Blown&) {
    return Outcome::threw;
  }
  return fuse.blown() ? Outcome::absorbed : Outcome::completed;
}
#endif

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
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept {
  boost::alignment::aligned_free(block);
}
void operator delete(void* block, std::size_t /*bytes*/, std::align_val_t /*alignment*/) noexcept {
  boost::alignment::aligned_free(block);
}
void operator delete(void* block, const std::nothrow_t& /*tag*/) noexcept { std::free(block); }
void operator delete(void* block, std::align_val_t /*alignment*/,
                     const std::nothrow_t& /*tag*/) noexcept {
  boost::alignment::aligned_free(block);
}
