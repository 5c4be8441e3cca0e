// A ledger outlives the program's hold on a plugin that gave it a type.
#include <cstdlib>
#include <dlfcn.h>
#include <optional>
#include <string_view>

#include <gtest/gtest.h>

#include <tarn/tarn.hpp>

namespace tarn::test::identity {
namespace {

class Unloading : public ::testing::TestWithParam<const char*> {
 protected:
  [[nodiscard]] bool plugin_is_in_memory() const {
    void* handle = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    if (handle != nullptr) dlclose(handle);
    return handle != nullptr;
  }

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
  void* plugin = dlopen(path, RTLD_NOW);
  ASSERT_NE(plugin, nullptr);
  reinterpret_cast<void (*)(Ledger&, int*)>(dlsym(plugin, GetParam()))(*ledger, &alive);
  dlclose(plugin);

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
  EXPECT_TRUE(plugin_is_in_memory());
  clone.reset();
  EXPECT_EQ(alive, 0);
  EXPECT_FALSE(plugin_is_in_memory());
}

}  // namespace
}  // namespace tarn::test::identity
