// A ledger outlives the program's hold on a plugin that gave it a type.
#include <bit>
#include <cstdlib>
#include <optional>
#include <string_view>

#include <gtest/gtest.h>

#include <tarn/tarn.hpp>

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

namespace tarn::test::identity {
namespace {

using Leave = void (*)(Ledger&, int*);

#ifdef _WIN32

bool is_in_memory(const char* path) { return ::GetModuleHandleA(path) != nullptr; }

void load_call_and_unload(const char* path, const char* name, Ledger& ledger, int* alive) {
  const HMODULE plugin = ::LoadLibraryA(path);
  ASSERT_NE(plugin, nullptr);
  std::bit_cast<Leave>(::GetProcAddress(plugin, name))(ledger, alive);
  ::FreeLibrary(plugin);
}

#else

bool is_in_memory(const char* path) {
  void* handle = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
  if (handle != nullptr) dlclose(handle);
  return handle != nullptr;
}

void load_call_and_unload(const char* path, const char* name, Ledger& ledger, int* alive) {
  void* plugin = dlopen(path, RTLD_NOW);
  ASSERT_NE(plugin, nullptr);
  reinterpret_cast<Leave>(dlsym(plugin, name))(ledger, alive);
  dlclose(plugin);
}

#endif

class Unloading : public ::testing::TestWithParam<const char*> {
 protected:
  const char* path = std::getenv("TARN_PASSING_PLUGIN");  // NOLINT(concurrency-mt-unsafe)
};

INSTANTIATE_TEST_SUITE_P(Leftovers, Unloading,
                         ::testing::Values("leave_component", "leave_dropped_component",
                                           "leave_link", "leave_resource",
                                           "leave_runtime_component", "leave_c_component"));

TEST_P(Unloading, ThePluginStaysUntilTheLastLedgerOrCheckpointWithItsTypeEnds) {
  ASSERT_NE(path, nullptr);
  const int each = std::string_view(GetParam()) == "leave_dropped_component" ? 0 : 1;
  int alive = 0;
  std::optional<Ledger> ledger(std::in_place);
  ASSERT_NO_FATAL_FAILURE(load_call_and_unload(path, GetParam(), *ledger, &alive));

  ledger->validate();
  EXPECT_EQ(alive, each);
  std::optional<Checkpoint> saved = ledger->checkpoint();
  ledger.emplace();
  ledger->restore(*saved);
  EXPECT_EQ(alive, 2 * each);
  saved.reset();
  std::optional<Ledger> clone = ledger->clone();
  ledger.reset();
  EXPECT_EQ(alive, each);
  EXPECT_TRUE(is_in_memory(path));
  clone.reset();
  EXPECT_EQ(alive, 0);
  EXPECT_FALSE(is_in_memory(path));
}

}  // namespace
}  // namespace tarn::test::identity
