// Where a C++ type meets the Ledger: the one class that each component type instantiates.
#pragma once

#include <concepts>
#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include <tarn/core/error.hpp>
#include <tarn/core/type_key.hpp>
#include <tarn/core/value_traits.hpp>
#include <tarn/state/component_column.hpp>
#include <tarn/state/world.hpp>
#include <tarn/storage/component.hpp>
#include <tarn/storage/pooled_component.hpp>
#include <tarn/storage/stable_component.hpp>
#include <tarn/storage/storage.hpp>

namespace tarn::detail {

template <class S>
inline constexpr bool is_builtin_storage = is_pooled_storage<S>;
template <class T>
inline constexpr bool is_builtin_storage<Component<T>> = true;
template <class T>
inline constexpr bool is_builtin_storage<StableComponent<T>> = true;
template <class T>
inline constexpr bool is_builtin_storage<IndexedComponent<T>> = true;

/// A type whose storage keeps its values side by side, and has `data()`.
template <class T>
concept InOneArray = !Tag<T> && (std::same_as<storage_for_t<T>, Component<T>> ||
                                 std::same_as<storage_for_t<T>, IndexedComponent<T>>);

/// Whether the Ledger hands out a mutable reference to a `T`, which may be const.
template <class T>
concept Writable = !std::is_const_v<T> && WritableStorage<storage_for_t<T>>;

/// `T`, made const unless it is `Writable`.
template <class T>
using Accessed = std::conditional_t<Writable<T>, T, const T>;

template <class Contents>
struct BackupOf final : Backup {
  explicit BackupOf(Memory memory) noexcept : contents(memory) {}

  [[nodiscard]] MemoryUsage memory_usage() const noexcept override {
    return contents.memory_usage();
  }

  [[nodiscard]] Holders holders() const noexcept override {
    if constexpr (is_pooled_storage<Contents>) {
      return {.indices = &contents.indices(), .pools = &PoolAccess::store(contents).table};
    } else if constexpr (!is_builtin_storage<Contents>) {
      return contents.holders();
    } else if constexpr (InOneArray<ValueOf<Contents>>) {
      return {.indices = &contents.indices(), .value_array = contents.data().data()};
    } else {
      return {.indices = &contents.indices()};
    }
  }
  [[nodiscard]] const void* value_at(std::size_t place) const noexcept override {
    if constexpr (is_pooled_storage<Contents>) {
      return std::addressof(PoolAccess::store(contents)[static_cast<std::uint32_t>(place)]);
    } else if constexpr (is_builtin_storage<Contents>) {
      return std::addressof(contents.value_at(place));
    } else {
      return std::addressof(contents.values[place]);
    }
  }

  static Contents& in(std::unique_ptr<Backup>& backup, Memory memory) {
    if (!backup) backup.reset(new BackupOf(memory));
    return static_cast<BackupOf&>(*backup).contents;
  }
  static const Contents& in(const Backup& backup) noexcept {
    return static_cast<const BackupOf&>(backup).contents;
  }

  Contents contents;
};

/// The backup of a custom storage.
template <class T>
struct CustomRows {
  explicit CustomRows(Memory memory) noexcept : entities(memory), values(memory) {}
  [[nodiscard]] MemoryUsage memory_usage() const noexcept {
    return heap_bytes(entities) + values.memory_usage();
  }
  [[nodiscard]] Holders holders() const noexcept { return {.entities = entities}; }

  FlatArray<Entity> entities;
  ValueArray<T> values;
};

/// True, or the one compile error that a type which cannot be a component gives.
template <class T>
consteval bool check_component() {
  static_assert(ComponentValue<T>,
                "tarn: a component is a plain object type, not const, an array, a reference or an "
                "Entity; wrap it in a struct");
  if constexpr (ComponentValue<T>) {
    constexpr bool own = std::same_as<ValueOf<storage_for_t<T>>, T>;
    static_assert(own,
                  "tarn: this type's tarn_storage holds another type; if it is inherited, "
                  "give this type a `using tarn_storage = ...;` of its own");
    constexpr bool stored = own && Storage<storage_for_t<T>>;
    static_assert(stored || !own,
                  "tarn: this type's storage does not satisfy tarn::Storage for it; a type that "
                  "cannot be moved needs `using tarn_storage = tarn::StableComponent<T>;`");
    constexpr bool keeps_key =
        !Indexed<T> || Pooled<T> || std::same_as<storage_for_t<T>, IndexedComponent<T>>;
    static_assert(keeps_key, "tarn: a type with a key is pooled, or else has no tarn_storage");
    return stored && keeps_key;
  }
  return false;
}

template <class T>
class TypedColumn final : public ComponentColumn {
  using Checked = std::bool_constant<check_component<T>()>;

 public:
  using Store = storage_for_t<T>;
  static constexpr bool is_stable = std::same_as<Store, StableComponent<T>>;
  static constexpr bool is_indexed = std::same_as<Store, IndexedComponent<T>>;

  template <class... Args>
  explicit TypedColumn(Memory memory, Args&&... args)
      : ComponentColumn(value_ops<T>, memory), storage(std::forward<Args>(args)...) {
    set_indices(storage.indices(), sizeof(*this));
    writable = WritableStorage<Store>;
    is_custom = !is_builtin_storage<Store>;
    transient = is_transient<T>::value;
    is_tag = Tag<T> && std::same_as<Store, Component<T>>;
    can_align = !Tag<T> && (!std::same_as<Store, Component<T>> || swaps_safely<T>);
    if constexpr (Pooled<T>) {
      PoolStore<T>& pooled = PoolAccess::store(storage);
      pool_editor_ = {pooled.table, &pooled, pool_ops<T, Store::interns_on_write>};
    }
    if constexpr (is_stable) cells = &CellAccess::cells(storage);
    if constexpr (is_indexed && KeysOf<T>::kind != KeyKind::range) {
      static constexpr KeyOps ops = make_key_ops();
      keys = &ops;
    }
    marks_prefabs = std::same_as<T, Prefab>;
    if constexpr (HasOnCreate<T>) {
      on_create = [](const ComponentColumn&, void* value, Entity entity) {
        static_cast<T*>(value)->on_create(entity);
      };
    }
    if constexpr (HasOnDestroy<T>) {
      on_destroy = [](const ComponentColumn&, void* value) {
        static_cast<T*>(value)->on_destroy();
      };
    }
  }

  [[nodiscard]] void* value_at(std::size_t row) const override {
    return untyped(storage.value_at(row));
  }

  [[nodiscard]] const void* value_array() const noexcept override {
    if constexpr (InOneArray<T>) return storage.data().data();
    return nullptr;
  }

  bool assign_plain([[maybe_unused]] std::span<const std::uint32_t> ids,
                    [[maybe_unused]] const void* values) override {
    if constexpr (std::same_as<Store, Component<T>> && std::is_trivially_copyable_v<T> &&
                  Copyable<T> && Movable<T>) {
      RowAccess::assign(storage, ids, static_cast<const T*>(values));
      return true;
    }
    return false;
  }

  /// Builds a value from `args`: in place, if the storage can.
  template <class... Args>
  void emplace(Entity entity, Args&&... args) {
    if constexpr (HasEmplace<Store, Args...>) {
      storage.emplace(entity, std::forward<Args>(args)...);
    } else {
      storage.set(entity, T(std::forward<Args>(args)...));
    }
  }

  /// Moves `value` in, for an entity that has no row.
  [[TARN_ALWAYS_INLINE]] void append(Entity entity, T& value) {
    if constexpr (std::same_as<Store, Component<T>>) {
      RowAccess::append(storage, entity, std::move(value));
    } else {
      storage.set(entity, std::move(value));
    }
  }

  void* store_at(Entity entity, [[maybe_unused]] std::size_t row, void* value) override {
    if constexpr (std::same_as<Store, Component<T>>) {
      if (row == SparseIntSet::npos) return store_last(entity, value);
      if (value != nullptr) [[likely]] {
        move_by_words(storage.value_at(row), *static_cast<T*>(value));
        return untyped(storage.value_at(row));
      }
    }
    return store_otherwise(entity, value);
  }

  void* adopt([[maybe_unused]] Entity entity, [[maybe_unused]] void* cell) override {
    if constexpr (is_stable)
      return untyped(CellAccess::adopt(storage, entity, static_cast<T*>(cell)));
    return nullptr;
  }

  /// Gives each of `entities`, which have none, a copy of `value`; if pooled, one pool.
  // NOLINTNEXTLINE(*-value-param): the original may be in this storage, which grows
  void fill(std::span<const Entity> entities, T value) {
    if constexpr (Pooled<T>) {
      storage.set(entities, std::move(value));
    } else if constexpr (std::same_as<Store, Component<T>> && Copyable<T>) {
      storage.fill(entities, value);
    } else {
      for (const Entity entity : entities) storage.set(entity, T(std::as_const(value)));
    }
  }

  /// The same for entities whose indices rise, and so have no gap if the ends say so.
  void fill_ascending(std::span<const Entity> entities, T&& value) {
    if constexpr (std::same_as<Store, Component<T>> && Copyable<T>) {
      const auto count = static_cast<std::uint32_t>(entities.size());
      if (count != 0 && entities.back().index() - entities.front().index() == count - 1) {
        return RowAccess::fill(storage, entities.front().index(), count, value);
      }
    }
    fill(entities, std::move(value));
  }

  void spread([[maybe_unused]] std::span<const Entity> entities,
              [[maybe_unused]] std::size_t row) override {
    if constexpr (Pooled<T>) {
      storage.share(entities, storage.pool(row));
    } else if constexpr (Inheritable<T> && Movable<T>) {
      fill(entities, T(std::as_const(storage).value_at(row)));
    }
  }

  void erase_rows(Entity entity) override { storage.remove(entity); }
  void clear_rows() override { storage.clear(); }
  void place_rows(std::span<const Placement> placements) override {
    place_rows_in(storage, placements);
  }
  void shrink_to_fit() override { storage.shrink_to_fit(); }
  [[nodiscard]] MemoryUsage memory_usage() const noexcept override {
    return MemoryUsage{storage.memory_usage()};  // that of a custom storage may be a number
  }
  void validate() const override { storage.validate(); }

  [[nodiscard]] bool can_save() const noexcept override {
    return savable || (pools() != nullptr ? pools()->count() == 0 : indices().empty());
  }

  void save([[maybe_unused]] std::unique_ptr<Backup>& backup,
            [[maybe_unused]] Memory memory) const override {
    if constexpr (savable && is_builtin_storage<Store>) {
      BackupOf<Store>::in(backup, memory) = storage;
    } else if constexpr (savable) {
      CustomRows<T>& rows = BackupOf<CustomRows<T>>::in(backup, memory);
      rows.entities.clear();
      rows.values.clear();
      for (std::size_t row = 0; row < storage.size(); ++row) {
        rows.entities.push_back(registry().entities().at(indices()[row]));
        rows.values.append(std::as_const(storage).value_at(row));
      }
    } else if constexpr (Pooled<T>) {
      // It has no value, but it knows which pool ids come next.
      PoolAccess::store(BackupOf<Store>::in(backup, memory)).copy_from(PoolAccess::store(storage));
    }
  }

  void load(const Backup* backup) override {
    if (backup == nullptr) {
      if constexpr (Pooled<T>) PoolAccess::store(storage).reset();
      storage.clear();
    } else if constexpr (savable && is_stable && copies_safely<T>) {
      make_room_for(*backup);
      CellAccess::assign(storage, BackupOf<Store>::in(*backup));
    } else if constexpr (savable && is_builtin_storage<Store>) {
      storage = BackupOf<Store>::in(*backup);
    } else if constexpr (savable) {
      const CustomRows<T>& rows = BackupOf<CustomRows<T>>::in(*backup);
      storage.clear();
      for (std::size_t row = 0; row < rows.entities.size(); ++row) {
        storage.set(rows.entities[row], T(rows.values[row]));
      }
    } else if constexpr (Pooled<T>) {
      PoolAccess::store(storage).copy_from(PoolAccess::store(BackupOf<Store>::in(*backup)));
    }
  }

  Way make_room_for([[maybe_unused]] const Backup& backup) override {
    if constexpr (!is_builtin_storage<Store> || (is_stable && !swaps_safely<T>)) {
      return Way::refill;
    } else if constexpr (is_indexed) {
      return Way::by_spare;
    } else if constexpr (savable && is_stable) {
      CellAccess::make_room_for(storage, BackupOf<Store>::in(backup));
    } else if constexpr (Pooled<T> && (!savable || copies_safely<T>)) {
      PoolAccess::store(storage).make_room_for(PoolAccess::store(BackupOf<Store>::in(backup)));
    } else if constexpr (savable && copies_safely<T>) {
      RowAccess::make_room_for(storage, BackupOf<Store>::in(backup));
    }
    return !savable || copies_safely<T> ? Way::direct : Way::by_spare;
  }

  void take([[maybe_unused]] Column& spare) noexcept override {
    if constexpr (is_builtin_storage<Store>) {
      Store& other = static_cast<TypedColumn&>(spare).storage;
      if constexpr (savable && is_stable && swaps_safely<T>) {
        if (!storage.empty()) return CellAccess::assign(storage, other);
      }
      storage = std::move(other);
    }
  }

  Store storage;

 private:
  static constexpr bool savable = Copyable<T> && Movable<T>;

  // Out of line, so that `store_at` saves no registers to replace a value.
  [[TARN_NOINLINE]] void* store_last(Entity entity, void* value) {
    if constexpr (std::is_default_constructible_v<T>) {
      if (value == nullptr) return untyped(RowAccess::append(storage, entity));
    }
    return untyped(RowAccess::append(storage, entity, std::move(*static_cast<T*>(value))));
  }
  [[TARN_NOINLINE]] void* store_otherwise(Entity entity, void* value) {
    if (value == nullptr) {
      if constexpr (std::is_default_constructible_v<T>) emplace(entity);
    } else if constexpr (Movable<T> && !std::same_as<Store, Component<T>>) {
      storage.set(entity, std::move(*static_cast<T*>(value)));
    }
    return value_of(entity);
  }

  static constexpr KeyOps make_key_ops() {
    using Keys = KeysOf<T>;
    KeyOps ops{
        [](const void* value) { return Keys::hash(Keys::of(*static_cast<const T*>(value))); },
        [](const void* a, const void* b) {
          return Keys::has(*static_cast<const T*>(a), Keys::of(*static_cast<const T*>(b)));
        },
        nullptr};
    if constexpr (Keys::kind == KeyKind::unique) {
      ops.holder = [](const ComponentColumn& column, const void* value) {
        return static_cast<const TypedColumn&>(column).storage.holder(
            Keys::of(*static_cast<const T*>(value)));
      };
    }
    return ops;
  }
};

[[noreturn]] void raise_needs_arguments(std::string_view type);

template <class T>
std::unique_ptr<Column> make_column(const Recipe& /*recipe*/, Memory memory) {
  using Store = storage_for_t<T>;
  if constexpr (is_builtin_storage<Store>) {
    return std::unique_ptr<Column>(new TypedColumn<T>(memory, memory));
  } else if constexpr (std::is_default_constructible_v<Store>) {
    return std::unique_ptr<Column>(new TypedColumn<T>(memory));
  } else {
    raise_needs_arguments(type_name<T>);
  }
}

/// Stands for the relation `R` where a type is looked up, so that `R` can be a component too.
template <class R>
struct Link {};

template <class R>
inline constexpr const TypeKey& relation_key = type_key<Link<std::remove_const_t<R>>>;

/// For a type that has no column as a component: throws if the ledger knows it as a `relation`.
void refuse_relation(const World& world, std::string_view type, const TypeKey& relation);

/// Registers a C++ type with default options, or meets it again after `restore`.
Column& meet_component(World& world, const TypeKey& key, const TypeKey& relation,
                       decltype(Recipe::make) make);

/// Null if `T` is not registered.
template <class T>
[[nodiscard]] auto* find_column(const World& world) noexcept {
  using Value = std::remove_const_t<T>;
  return static_cast<TypedColumn<Value>*>(world.types.find(type_key<Value>));
}

/// The same for a verb, which refuses a type that is only a relation.
template <class T>
[[nodiscard]] auto* find_component(const World& world) {
  auto* column = find_column<T>(world);
  if (column == nullptr) [[unlikely]]
    refuse_relation(world, type_name<std::remove_const_t<T>>, relation_key<T>);
  return column;
}

/// Registers `T` on first use.
template <class T>
[[nodiscard]] TypedColumn<T>& column_for(World& world) {
  Column* column = world.types.find(type_key<T>);
  if (column == nullptr || column->rank() == Column::unmet) [[unlikely]]
    column = &meet_component(world, type_key<T>, relation_key<T>, make_column<T>);
  return static_cast<TypedColumn<T>&>(*column);
}

}  // namespace tarn::detail
