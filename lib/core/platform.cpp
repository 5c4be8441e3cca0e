// All that the core asks of the operating system and the C++ run time.
#include "platform.hpp"

#include <string_view>

#ifdef _WIN32
#include <windows.h>
#elif __has_include(<dlfcn.h>)
#include <dlfcn.h>
#endif

namespace tarn::detail {

#ifdef _WIN32

void* open_module_at(const void* address) noexcept {
  HMODULE module = nullptr;
  ::GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, static_cast<LPCWSTR>(address),
                       &module);
  return module;
}

void close_module(void* handle) noexcept { ::FreeLibrary(static_cast<HMODULE>(handle)); }

#elif defined(RTLD_NOLOAD) && !defined(__EMSCRIPTEN__)  // which never unloads a module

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

bool same_across_modules(const std::type_info& a, const std::type_info& b) noexcept {
#ifdef _LIBCPP_VERSION  // its `==` compares addresses
  return std::string_view(a.name()) == b.name();
#else
  return a == b;
#endif
}

}  // namespace tarn::detail
