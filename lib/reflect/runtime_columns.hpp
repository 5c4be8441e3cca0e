// The columns of types that exist only at run time.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <utility>

#include <tarn/reflect/type.hpp>
#include <tarn/state/column.hpp>

namespace tarn::detail {

/// The `arguments` of a run-time type's recipe.
struct RuntimeSpec {
  std::string name;
  std::shared_ptr<const Type> type;
  bool interns_on_write = false;
  bool transient = false;
  std::function<void(void*, Entity)> on_create{};
  std::function<void(void*)> on_destroy{};
};

[[nodiscard]] inline bool holds_data(const RuntimeSpec& spec) noexcept {
  return spec.type->kind() != Kind::structure || !spec.type->fields().empty();
}

using SharedSpec = std::shared_ptr<const RuntimeSpec>;

[[nodiscard]] inline SharedSpec spec_in(const Recipe& recipe) noexcept {
  return std::static_pointer_cast<const RuntimeSpec>(recipe.arguments);
}

/// A backup of `Contents`. It keeps the type of its values, since it may outlast their ledger.
template <class Contents>
struct RuntimeBackup final : Backup {
  RuntimeBackup(const SharedSpec& spec, Memory memory) noexcept : contents(spec, memory) {}

  [[nodiscard]] MemoryUsage memory_usage() const noexcept override {
    return contents.memory_usage();
  }
  [[nodiscard]] Holders holders() const noexcept override { return contents.holders(); }
  [[nodiscard]] const void* value_at(std::size_t place) const noexcept override {
    return contents[static_cast<std::uint32_t>(place)];
  }

  static Contents& in(std::unique_ptr<Backup>& backup, const SharedSpec& spec, Memory memory) {
    if (!backup) backup = std::make_unique<RuntimeBackup>(spec, memory);
    return static_cast<RuntimeBackup&>(*backup).contents;
  }
  static const Contents& in(const Backup& backup) noexcept {
    return static_cast<const RuntimeBackup&>(backup).contents;
  }

  Contents contents;
};

std::unique_ptr<Column> make_runtime_column(const Recipe& recipe, Memory memory);
std::unique_ptr<Column> make_runtime_pools(const Recipe& recipe, Memory memory);
std::unique_ptr<Column> make_runtime_relation(const Recipe& recipe, Memory memory);

}  // namespace tarn::detail
