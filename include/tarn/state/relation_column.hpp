#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>

#include <tarn/core/value_traits.hpp>
#include <tarn/state/builtins.hpp>
#include <tarn/state/column.hpp>
#include <tarn/state/link_table.hpp>
#include <tarn/state/typed_column.hpp>
#include <tarn/state/value_ops.hpp>
#include <tarn/state/world.hpp>
#include <tarn/storage/value_array.hpp>

namespace tarn::detail {

enum class BuiltinLink : std::uint8_t { none, child_of, instance_of };
/// `key` may be null.
[[nodiscard]] BuiltinLink builtin_link(const TypeKey* key) noexcept;

/// A column of links, each with a value. Nothing here runs hooks or checks handles.
class RelationColumn : public Column {
 public:
  ~RelationColumn() override;

  [[nodiscard]] const ValueOps& ops() const noexcept { return *ops_; }
  [[nodiscard]] const LinkTable& links() const noexcept { return links_; }
  /// Throws unless the relation is exclusive and acyclic.
  [[nodiscard]] const LinkTable& tree_links() const;
  [[nodiscard]] virtual void* value_at(std::uint32_t link) const = 0;

  /// What a listener is told of a link.
  [[nodiscard]] Event event(const EntityTable& entities, std::uint32_t link) const;

  /// Adds the last link and returns it, moving `value` in, or without one storing a default value.
  std::uint32_t append(std::uint32_t from, std::uint32_t to, void* value);
  /// Whether a first link from a source involves nothing but `LinkTable::append`.
  [[nodiscard]] bool appends_quietly() const noexcept {
    return policy().exclusive && !has_data && on_add.empty();
  }
  /// It must append quietly, and the sources be distinct and have no link.
  void append_all(std::span<const Entity> sources, std::uint32_t to) {
    note_arrival(sources);
    note_arrival(to);
    links_.append_all(sources, to);
  }
  /// `append` in place of a link of an exclusive relation, from the same source. It calls `before`
  /// once it has all the memory that it needs.
  void retarget(std::uint32_t link, std::uint32_t to, void* value, FunctionRef<void()> before);
  void erase_link(std::uint32_t link);
  /// `LinkTable::erase_families`, for a relation without data.
  void erase_families(std::span<const std::uint32_t> sources) noexcept {
    links_.erase_families(sources);
  }
  void reorder(End end, std::span<const std::uint32_t> links) { links_.reorder(end, links); }
  void move_last(End end, std::uint32_t link) noexcept { links_.move_last(end, link); }
  /// For `set_policy`.
  void adopt_policy() noexcept;

  /// Erases the links from the entity and those to it.
  void erase_rows(Entity entity) final;
  void validate() const final;

  BuiltinLink builtin = BuiltinLink::none;
  /// Whether some link that waits in the queue takes the place of another.
  bool replaces_links = false;
  /// False if all values are alike.
  bool has_data = true;

 protected:
  RelationColumn(const ValueOps& ops, Memory memory) noexcept;

  virtual void append_value(void* value) = 0;
  virtual void erase_value(std::uint32_t link) = 0;

  LinkTable links_;

 private:
  const ValueOps* ops_;
};

inline RelationColumn* Column::as_relation() noexcept {
  return kind_ == Kind::relation ? static_cast<RelationColumn*>(this) : nullptr;
}

inline const RelationColumn* Column::as_relation() const noexcept {
  return kind_ == Kind::relation ? static_cast<const RelationColumn*>(this) : nullptr;
}

[[nodiscard]] inline const ValueOps& ops_of(const Column& column) noexcept {
  const RelationColumn* relation = column.as_relation();
  return relation != nullptr ? relation->ops() : column.as_component()->ops();
}

template <class R>
class TypedRelation final : public RelationColumn {
  static_assert(ComponentValue<R> && Movable<R>, "tarn: a relation is a plain, movable type");

 public:
  explicit TypedRelation(Memory memory) noexcept
      : RelationColumn(value_ops<R>, memory), values(memory) {
    has_data = !Tag<R>;
    transient = is_transient<R>::value;
  }

  [[nodiscard]] void* value_at(std::uint32_t link) const override { return untyped(values[link]); }

  void clear_rows() override {
    links_.clear();
    values.clear();
  }
  void shrink_to_fit() override {
    links_.shrink_to_fit();
    values.shrink_to_fit();
  }
  [[nodiscard]] MemoryUsage memory_usage() const noexcept override {
    return links_.memory_usage() + values.memory_usage();
  }

  [[nodiscard]] bool can_save() const noexcept override {
    return Copyable<R> || links_.size() == 0;
  }
  void save([[maybe_unused]] std::unique_ptr<Backup>& backup,
            [[maybe_unused]] Memory memory) const override {
    if constexpr (Copyable<R>) {
      Saved& saved = BackupOf<Saved>::in(backup, memory);
      saved.links = links_;
      saved.values.copy_from(values);
    }
  }
  void load(const Backup* backup) override {
    if (backup == nullptr) return clear_rows();
    if constexpr (Copyable<R>) {
      const Saved& saved = BackupOf<Saved>::in(*backup);
      links_ = saved.links;
      values.copy_from(saved.values);
    }
  }

  Way make_room_for([[maybe_unused]] const Backup& backup) override {
    if constexpr (Copyable<R> && copies_safely<R>) {
      links_.make_room_for(BackupOf<Saved>::in(backup).links);
      values.make_room_for(BackupOf<Saved>::in(backup).values);
    }
    return !Copyable<R> || copies_safely<R> ? Way::direct : Way::by_spare;
  }
  void take(Column& spare) noexcept override {
    links_ = std::move(static_cast<TypedRelation&>(spare).links_);
    values = std::move(static_cast<TypedRelation&>(spare).values);
  }

  ValueArray<R> values;  ///< by link

 private:
  struct Saved {
    explicit Saved(Memory memory) noexcept : links(memory), values(memory) {}
    [[nodiscard]] MemoryUsage memory_usage() const noexcept {
      return links.memory_usage() + values.memory_usage();
    }
    [[nodiscard]] Holders holders() const noexcept { return {.links = &links}; }

    LinkTable links;
    ValueArray<R> values;
  };

  void append_value(void* value) override {
    if (value != nullptr) {
      values.append(std::move(*static_cast<R*>(value)));
    } else if constexpr (std::is_default_constructible_v<R>) {
      values.append();
    }
  }
  void erase_value(std::uint32_t link) override { values.erase(link); }
};

/// Null if `R` is not registered.
template <class R>
[[nodiscard]] RelationColumn* find_relation(const World& world) noexcept {
  return static_cast<RelationColumn*>(world.types.find(relation_key<R>));
}

}  // namespace tarn::detail
