#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include <tarn/core/entity.hpp>
#include <tarn/core/memory.hpp>
#include <tarn/core/undo.hpp>
#include <tarn/storage/component.hpp>
#include <tarn/storage/key_rules.hpp>
#include <tarn/storage/storage_base.hpp>

namespace tarn {

/// The storage of a type that declares a key and is not pooled: a `Component`, and a table from
/// each key to its holders. Reads are const, so that no write can miss the table.
template <class T>
class IndexedComponent : public StorageBase<IndexedComponent<T>, T> {
  static_assert(Indexed<T>,
                "tarn: this type needs a key: `using tarn_index = tarn::EqualKey<...>;`");
  static_assert(detail::Copyable<T> && detail::swaps_safely<T> && !detail::Tag<T>,
                "tarn: a value that has a key must have state, move without throwing, and be "
                "copyable, since modify edits a copy");
  static_assert(!detail::HasOnCreate<T> && !detail::HasOnDestroy<T>,
                "tarn: on_create and on_destroy could change a key unseen; use listeners");

  using Keys = detail::KeysOf<T>;
  using Key = typename Keys::Key;

 public:
  IndexedComponent() noexcept : IndexedComponent(Memory{}) {}
  explicit IndexedComponent(Memory memory) noexcept
      : values_(memory), table_(detail::type_name<T>, memory) {}

  IndexedComponent(const IndexedComponent& other) = default;
  IndexedComponent(IndexedComponent&&) noexcept = default;

  /// If a copy throws, it is left empty.
  IndexedComponent& operator=(const IndexedComponent& other) {
    if (this == &other) return *this;
    detail::Undo undo([this] { clear(); });
    values_ = other.values_;
    table_ = other.table_;
    undo.dismiss();
    return *this;
  }
  IndexedComponent& operator=(IndexedComponent&&) noexcept = default;
  ~IndexedComponent() = default;

  [[nodiscard]] const SparseIntSet& indices() const noexcept { return values_.indices(); }
  [[nodiscard]] const T& value_at(std::size_t row) const noexcept { return values_.value_at(row); }
  [[nodiscard]] std::span<const T> data() const noexcept { return values_.data(); }

  /// The entity that was given a `UniqueKey`, or null.
  [[nodiscard]] Entity holder(const Key& key) const
    requires(Keys::kind == detail::KeyKind::unique)
  {
    return table_.holder(key);
  }
  /// For the Ledger's look-ups.
  [[nodiscard]] const typename Keys::Table& table() const noexcept { return table_; }

  /// If it throws, as for a unique key that is taken, nothing has changed.
  void set(Entity entity, T value) {
    if (T* stored = values_.try_get(entity)) {
      table_.move(entity, detail::findable(Keys::of(*stored)), detail::findable(Keys::of(value)));
      return detail::move_over(*stored, value);
    }
    const T& added = values_.emplace(entity, std::move(value));
    detail::Undo undo([&] { values_.remove(entity); });
    table_.move(entity, nullptr, detail::findable(Keys::of(added)));
    undo.dismiss();
  }

  /// The last row fills the gap.
  bool remove(Entity entity) {
    const T* stored = values_.try_get(entity);
    if (stored == nullptr) return false;
    detail::SetAccess::prepare_to_erase(indices(), entity.index());
    table_.move(entity, detail::findable(Keys::of(*stored)), nullptr);
    return values_.remove(entity);
  }

  void swap_rows(std::size_t a, std::size_t b) { values_.swap_rows(a, b); }
  void permute(const Permutation& order) { values_.permute(order); }
  void clear() noexcept {
    values_.clear();
    table_.clear();
  }
  void reserve(std::size_t rows) { values_.reserve(rows); }
  void shrink_to_fit() {
    values_.shrink_to_fit();
    table_.shrink_to_fit();
  }

  /// Heap bytes, without what the values and the keys own.
  [[nodiscard]] MemoryUsage memory_usage() const noexcept {
    return values_.memory_usage() + table_.memory_usage();
  }

  void validate() const {
    values_.validate();
    SparseIntSet found;
    std::size_t keyed = 0;
    for (std::size_t row = 0; row < this->size(); ++row) {
      const Key& key = Keys::of(value_at(row));
      if (!Keys::is_findable(key)) continue;
      ++keyed;
      if (found.contains(indices()[row])) continue;
      table_.for_each(key, [&](std::uint32_t id) {
        const T* value = values_.try_get(Entity(id));
        if (value != nullptr && Keys::has(*value, key)) found.insert(id);
      });
    }
    detail::ensure(found.size() == keyed && table_.size() == keyed, detail::type_name<T>,
                   "each key leads to just the entities that have it");
  }

 private:
  Component<T> values_;
  typename Keys::Table table_;
};

}  // namespace tarn
