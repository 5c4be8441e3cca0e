#include <algorithm>

#include <tarn/core/memory.hpp>
#include <tarn/core/modules.hpp>

#if __has_include(<dlfcn.h>)
#include <dlfcn.h>
#endif

namespace tarn::detail {
namespace {

#ifdef RTLD_NOLOAD

void* open_module_at(const void* address) noexcept {
  Dl_info found{};
  if (dladdr(address, &found) == 0 || found.dli_fname == nullptr) return nullptr;
  void* handle = dlopen(found.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  if (handle == nullptr) dlerror();  // NOLINT(concurrency-mt-unsafe): it clears this thread's
  return handle;
}

void close_module(void* handle) noexcept { dlclose(handle); }

#else

void* open_module_at(const void* /*address*/) noexcept { return nullptr; }
void close_module(void* /*handle*/) noexcept {}

#endif

}  // namespace

Modules::Modules() noexcept : home_(&this_module) {}

Modules::~Modules() {
  for (const Kept& kept : kept_) {
    if (kept.handle != nullptr) close_module(kept.handle);
  }
}

void Modules::keep(const void* address) {
  keep_one(address);
  keep_one(&this_module);
}

void Modules::keep_all(const Modules& other) {
  keep(other.home_);
  for (const Kept& kept : other.kept_) keep_one(kept.address);
}

void Modules::keep_one(const void* address) {
  if (address == nullptr || address == home_) return;
  if (std::ranges::find(kept_, address, &Kept::address) != kept_.end()) return;
  make_room(kept_, kept_.size() + 1);
  kept_.push_back({address, open_module_at(address)});
}

}  // namespace tarn::detail
