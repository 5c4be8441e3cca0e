// What the tag `Prefab` and a link to a base imply. All of it runs inside `now_or_later`.
#pragma once

#include <span>
#include <vector>

#include <tarn/ledger/writes.hpp>

namespace tarn::detail {

/// The `ChildOf` descendants of `root`, depth first. With `untagged`, a prefab is passed over with
/// all that is below it.
[[nodiscard]] std::vector<Entity> descendants(const World& world, Entity root, When when,
                                              bool untagged);
void tag_descendants(World& world, Entity prefab, When when);

/// Tags the entity and its descendants as `Prefab`, then runs `link`. If either throws, no tag
/// stays.
void join_prefab(World& world, Entity entity, When when, FunctionRef<void()> link);
/// Tags `base`, runs `link`, and gives `entity` its copies. If they cannot be written, the link and
/// the tags are taken back.
void inherit(World& world, RelationColumn& bases, Entity entity, Entity base, When when,
             FunctionRef<void()> link, FirstError& errors);

/// Disables for each of the `instances` those of the `columns` that are disabled for `base`.
void hide_like(World& world, Entity base, std::span<ComponentColumn* const> columns,
               std::span<const Entity> instances, When when);

/// Throws unless a value of this column can be copied from `base` to an instance.
void check_copyable(const Column& column, const ValueOps& ops, Entity base);

/// What an instance copies from one base.
class BaseCopies {
 public:
  /// All that `base` has of its own and passes on by copying, but for the types that `instance`, if
  /// it is not null, or the `overrides` have. Only a child passes on its name and the tag
  /// `Disabled`. Throws if one cannot be copied.
  BaseCopies(World& world, Entity base, Entity instance, std::span<Write> overrides, When when,
             bool is_child = false);

  /// The writes of one batch, with the overrides. Their values are in `copies`.
  [[nodiscard]] std::vector<Write> writes(std::vector<ValueBox>& copies) const;
  /// Gives that batch to each of some new entities.
  void give(std::span<const Entity> instances) const;

  [[nodiscard]] std::span<ComponentColumn* const> columns() const noexcept { return columns_; }
  [[nodiscard]] std::span<Write> overrides() const noexcept { return overrides_; }

 private:
  World* world_;
  Entity base_;
  When when_;
  std::span<Write> overrides_;
  std::vector<ComponentColumn*> columns_;
};

}  // namespace tarn::detail
