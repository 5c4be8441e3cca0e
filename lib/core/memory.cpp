#include <new>

#include <tarn/core/memory.hpp>

namespace tarn {
namespace {

thread_local void (*allocation_hook)() = nullptr;

}  // namespace

void detail::set_allocation_hook(void (*hook)()) noexcept { allocation_hook = hook; }

void* Memory::allocate(std::size_t bytes, std::size_t alignment) const {
  if (allocation_hook != nullptr) allocation_hook();
  if (resource_ != nullptr) return resource_->allocate(bytes, alignment);
  if (alignment <= __STDCPP_DEFAULT_NEW_ALIGNMENT__) return ::operator new(bytes);
  return ::operator new(bytes, std::align_val_t{alignment});
}

void Memory::deallocate(void* block, std::size_t bytes, std::size_t alignment) const noexcept {
  if (resource_ != nullptr) {
    resource_->deallocate(block, bytes, alignment);
  } else if (alignment <= __STDCPP_DEFAULT_NEW_ALIGNMENT__) {
    ::operator delete(block);
  } else {
    ::operator delete(block, std::align_val_t{alignment});
  }
}

}  // namespace tarn
