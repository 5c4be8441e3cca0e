// One way to read a ledger and a checkpoint.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include <tarn/changes/patch_data.hpp>
#include <tarn/changes/scope.hpp>
#include <tarn/state/entity_table.hpp>
#include <tarn/state/hidden_rows.hpp>
#include <tarn/state/link_table.hpp>

namespace tarn::detail::changes {

/// Answers what a `Scope` takes in.
class Focus {
 public:
  explicit Focus(const Scope& scope) noexcept : scope_(&scope) {}

  /// Throws if the scope has a name that none of these states knows.
  void check_names(std::initializer_list<StateRef> states) const;

  [[nodiscard]] bool takes(const Recipe& recipe, bool transient) const noexcept;
  [[nodiscard]] bool takes(const ResourceSlot& slot, const Declaration* declared) const noexcept;
  [[nodiscard]] bool takes(Entity entity) const noexcept;

  [[nodiscard]] bool has_all_types() const noexcept { return scope_->types_.empty(); }
  [[nodiscard]] bool has_all_entities() const noexcept { return !scope_->entities_; }
  /// Unless it has all.
  [[nodiscard]] std::span<const Entity> entities() const noexcept { return *scope_->entities_; }

 private:
  [[nodiscard]] bool takes(const TypeKey* key, std::string_view name,
                           bool transient) const noexcept;

  const Scope* scope_;
};

/// What a state has of one type: by default nothing.
struct TypeView {
  TypeView() noexcept;

  /// By row, by link, or if pooled by pool index.
  [[nodiscard]] const void* value(std::size_t place) const;

  std::shared_ptr<const PatchType> type;
  Holders holders;  ///< its `indices`, `pools` and `links` are never null
  const HiddenRows* hidden;
  bool can_copy = true;

  // Where the values are, unless in an array.
  const Column* column = nullptr;
  const Backup* backup = nullptr;
  std::unique_ptr<SparseIntSet> own_indices;
};

struct StateView {
  /// It has the types in focus that have a value or a pool.
  StateView(StateRef state, const Focus& focus);

  const EntityTable* entities;
  const Modules* modules;
  std::vector<TypeView> types;
};

[[nodiscard]] Hiding hiding_of(const HiddenRows& rows, std::uint32_t index) noexcept;

}  // namespace tarn::detail::changes
