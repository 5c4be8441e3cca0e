#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include <tarn/core/entity.hpp>
#include <tarn/core/first_error.hpp>
#include <tarn/core/memory.hpp>
#include <tarn/core/type_key.hpp>
#include <tarn/state/options.hpp>
#include <tarn/state/signal.hpp>
#include <tarn/state/type_masks.hpp>
#include <tarn/storage/sparse_int_set.hpp>

namespace tarn::detail {

class CommandQueue;
class ComponentColumn;
class Description;
class LinkTable;
class PoolTable;
class RelationColumn;
class TypeRegistry;

/// The options of a component or a relation, apart from its name.
struct Policy {
  Inherit inheritance = Inherit::copy;
  Cleanup on_delete = Cleanup::remove;
  Cleanup on_delete_target = Cleanup::remove;
  bool exclusive = false;
  bool acyclic = false;

  friend bool operator==(const Policy&, const Policy&) = default;
};

/// All that it takes to register a type, in this ledger or another.
struct Recipe {
  const TypeKey* key = nullptr;  ///< null for a type that exists only at run time
  std::string name{};
  Policy policy{};
  std::unique_ptr<Column> (*make)(const Recipe& recipe, Memory memory) = nullptr;
  std::shared_ptr<const void> arguments{};           ///< for `make`
  std::shared_ptr<const Description> description{};  ///< null if nothing describes its values
  bool is_relation = false;                          ///< the registry sets it
};

/// Whose the values of a column, or of its backup, are. What it does not have is null.
struct Holders {
  const SparseIntSet* indices = nullptr;
  const PoolTable* pools = nullptr;
  const LinkTable* links = nullptr;
  std::span<const Entity> entities{};  ///< in place of `indices`, in the backup of a custom storage
  const void* value_array = nullptr;
};

/// A copy of what a column holds. Only its maker can load it.
struct Backup {
  Backup() = default;
  Backup(const Backup&) = delete;
  Backup& operator=(const Backup&) = delete;
  virtual ~Backup();

  [[nodiscard]] virtual MemoryUsage memory_usage() const noexcept = 0;
  [[nodiscard]] virtual Holders holders() const noexcept = 0;
  /// By row, by link, or if pooled by pool index.
  [[nodiscard]] virtual const void* value_at(std::size_t place) const noexcept = 0;
};

/// One registered type, a component or a relation: its storage behind an interface that does not
/// name it, and its listeners. A column lasts as long as its ledger and never moves.
///
/// It keeps its own invariants: the entities' type masks, its disabled rows and the two flags. For
/// that, each row that arrives passes `note_arrival`, and each that goes `note_departure`.
class Column {
 public:
  Column(const Column&) = delete;
  Column& operator=(const Column&) = delete;
  virtual ~Column();

  [[nodiscard]] ComponentId id() const noexcept { return id_; }
  [[nodiscard]] const std::string& name() const noexcept { return recipe.name; }
  [[nodiscard]] const Policy& policy() const noexcept { return recipe.policy; }

  /// The entities that have the component, or that have a link of the relation.
  [[nodiscard]] const SparseIntSet& indices() const noexcept { return *indices_; }
  [[nodiscard]] bool contains(Entity entity) const noexcept {
    return indices_->contains(entity.index());
  }

  /// Whether a write, or a removal, involves more than the storage. Fast paths test only these.
  [[nodiscard]] bool watches_writes() const noexcept { return watches_writes_; }
  [[nodiscard]] bool watches_removal() const noexcept { return watches_removal_; }
  /// Whether the queue may have notes on this type. Look-ups test only this.
  [[nodiscard]] bool waits() const noexcept { return waits_; }
  /// An entity's hooks run by rising rank: the order in which the ledger met their types.
  [[nodiscard]] std::uint64_t rank() const noexcept { return rank_; }
  /// That of a type which `restore` has made the ledger forget that it met.
  static constexpr std::uint64_t unmet = ~std::uint64_t{0};
  /// A relation must be empty, or have that policy's links.
  void set_policy(const Policy& policy) noexcept;

  /// Null if this is the other kind.
  [[nodiscard]] ComponentColumn* as_component() noexcept;
  [[nodiscard]] const ComponentColumn* as_component() const noexcept;
  [[nodiscard]] RelationColumn* as_relation() noexcept;
  [[nodiscard]] const RelationColumn* as_relation() const noexcept;

  /// After this, one of the built-in storages cannot run out of memory in `erase`.
  void prepare_to_erase(Entity entity) { SetAccess::prepare_to_erase(*indices_, entity.index()); }
  /// Takes away all that the entity has here, without hooks. Does nothing if it has nothing.
  void erase(Entity entity) {
    erase_rows(entity);
    note_departure(entity.index());
  }
  /// Erases everything, without hooks. Pinned pools stay.
  void clear();
  /// The same, and the pools go too. It may follow a `load` that threw.
  void reset();

  /// A mask is only a hint, so these may come for an entity that has a row already, or just before
  /// the row, with no other type's note between unless the column `waits`.
  void note_arrival(std::uint32_t index) noexcept {
    if (masks_->mark(index, id_)) [[unlikely]]
      refine_masks(index);
  }
  template <class Id>
  void note_arrival(std::span<const Id> entities) noexcept {
    masks_->mark_each(entities, id_);
  }
  void note_departure(std::uint32_t index) noexcept {
    if (hides_rows_) [[unlikely]]
      show_departed(index);
  }

  struct Placement {
    std::uint32_t index;
    std::uint32_t row;
  };
  /// Swaps each entity's row with the one that it is given. Only for a column that `can_align`.
  virtual void place_rows(std::span<const Placement> /*placements*/) {}
  virtual void shrink_to_fit() = 0;
  [[nodiscard]] virtual MemoryUsage memory_usage() const noexcept = 0;
  virtual void validate() const = 0;

  /// Whether `save` can copy all that is here now.
  [[nodiscard]] virtual bool can_save() const noexcept = 0;
  /// Overwrites `backup`, which is null or came from a column of this type.
  virtual void save(std::unique_ptr<Backup>& backup, Memory memory) const = 0;
  /// Replaces the contents, without hooks; with a null `backup`, by nothing at all.
  virtual void load(const Backup* backup) = 0;

  /// How a backup can get in so that a failure loses nothing.
  enum class Way : std::uint8_t {
    direct,    ///< `load` can no longer fail
    by_spare,  ///< a spare column loads it, and this one then `take`s that
    refill,    ///< `load` may fail halfway
  };
  /// Leaves the contents as they are.
  virtual Way make_room_for(const Backup& backup) = 0;
  /// Moves in the contents of a column of this recipe, which is about to end. This one must be
  /// empty, or have made room for them. Not for a custom storage.
  virtual void take(Column& spare) noexcept = 0;

  Recipe recipe;
  Signal on_add{this};
  Signal before_set{this};
  Signal on_set{this};
  Signal on_remove{this};
  /// Its options may be chosen while it is empty: it was dropped, or only its storage was given.
  bool open_to_options = false;
  /// The program has registered it, rather than only used it, so a file cannot change its options.
  bool options_chosen = false;
  /// Saves leave it out.
  bool transient = false;
  /// It holds data, which a swap cannot lose.
  bool can_align = false;
  RowOrder row_order = RowOrder::aligned;

 protected:
  enum class Kind : std::uint8_t { component, relation };

  explicit Column(Kind kind) noexcept;

  /// The derived class gives this once its storage is built, with its own size.
  void set_indices(const SparseIntSet& indices, std::uint32_t object_bytes) noexcept {
    indices_ = &indices;
    object_bytes_ = object_bytes;
  }
  [[nodiscard]] const TypeRegistry& registry() const noexcept { return *registry_; }
  /// `place_rows` for a storage that has `swap_rows`.
  void place_rows_in(auto& storage, std::span<const Placement> placements) const {
    for (const auto [index, row] : placements) {
      const std::size_t from = indices().row_of(index);
      if (from == row) continue;
      if (SetAccess::has_order(indices())) [[unlikely]] {
        for (const std::size_t one : {from, std::size_t{row}}) SetAccess::loosen(indices(), one);
      }
      storage.swap_rows(from, row);
    }
  }
  /// Works out the flags again.
  void refresh() noexcept;

  virtual void erase_rows(Entity entity) = 0;
  virtual void clear_rows() = 0;

 private:
  friend CommandQueue;
  friend Signal;
  friend TypeRegistry;

  void refine_masks(std::uint32_t index) noexcept;
  void show_departed(std::uint32_t index) noexcept;
  /// Nothing waits any more.
  void settle() noexcept;

  TypeMasks* masks_ = nullptr;
  const SparseIntSet* indices_ = nullptr;
  TypeRegistry* registry_ = nullptr;
  std::uint64_t rank_ = unmet;
  ComponentId id_{};
  std::uint32_t object_bytes_ = 0;
  Kind kind_;
  bool watches_writes_ = false;
  bool watches_removal_ = false;
  bool waits_ = false;
  bool hides_rows_ = false;
};

}  // namespace tarn::detail
