// The two ranges that a `PooledComponent` hands out.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <utility>

#include <tarn/core/entity.hpp>
#include <tarn/core/memory.hpp>
#include <tarn/storage/pool_id.hpp>
#include <tarn/storage/pool_table.hpp>

namespace tarn {

template <class T>
struct PoolView {
  PoolId id;
  const T& value;
  std::size_t size;
};

/// The pools of a storage, in the order of their indices.
template <class T>
class PoolRange {
  using Values = detail::Vector<std::optional<T>>;

 public:
  class iterator {
   public:
    using value_type = PoolView<T>;
    using difference_type = std::ptrdiff_t;
    using iterator_concept = std::forward_iterator_tag;
    using iterator_category = std::input_iterator_tag;

    iterator() = default;
    iterator(const detail::PoolTable& table, const Values& values) noexcept
        : table_(&table), values_(&values) {
      seek(0);
    }

    PoolView<T> operator*() const noexcept {
      return {table_->id_of(pool_), *(*values_)[pool_], table_->size_of(pool_)};
    }
    iterator& operator++() noexcept {
      seek(pool_ + 1);
      return *this;
    }
    iterator operator++(int) noexcept { return std::exchange(*this, ++iterator(*this)); }
    friend bool operator==(iterator a, iterator b) noexcept { return a.pool_ == b.pool_; }

   private:
    void seek(std::uint32_t from) noexcept {
      while (from < table_->extent() && !table_->exists(from)) ++from;
      pool_ = from < table_->extent() ? from : detail::no_pool;
    }

    const detail::PoolTable* table_ = nullptr;
    const Values* values_ = nullptr;
    std::uint32_t pool_ = detail::no_pool;
  };

  PoolRange(const detail::PoolTable& table, const Values& values) noexcept
      : table_(&table), values_(&values) {}

  [[nodiscard]] iterator begin() const noexcept { return {*table_, *values_}; }
  [[nodiscard]] iterator end() const noexcept { return {}; }
  [[nodiscard]] std::size_t size() const noexcept { return table_->count(); }
  [[nodiscard]] bool empty() const noexcept { return size() == 0; }

 private:
  const detail::PoolTable* table_;
  const Values* values_;
};

namespace detail {

/// How a storage on its own names the entity at an index.
struct FirstGeneration {
  Entity operator()(std::uint32_t index) const noexcept { return Entity(index); }
};

}  // namespace detail

/// The entities of one pool. Once an entity joins or leaves that pool, the next step throws.
template <class MakeHandle = detail::FirstGeneration>
class PoolEntities {
 public:
  class iterator;

  PoolEntities() = default;
  /// The table's member index must be built, and the pool must exist.
  PoolEntities(const detail::PoolTable& table, PoolId id, MakeHandle handle = {}) noexcept
      : table_(&table),
        id_(id),
        size_(table.size_of(id.index())),
        epoch_(table.epoch()),
        version_(table.members().version(id.index())),
        handle_(handle) {}

  [[nodiscard]] iterator begin() const {
    check();
    return {*this, 0};
  }
  [[nodiscard]] iterator end() const noexcept { return {*this, size_}; }
  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] bool empty() const noexcept { return size_ == 0; }

 private:
  void check() const {
    if (table_->epoch() != epoch_ || table_->members().version(id_.index()) != version_) {
      table_->raise_changed(id_);
    }
  }

  const detail::PoolTable* table_ = nullptr;
  PoolId id_;
  std::size_t size_ = 0;
  std::uint64_t epoch_ = 0;
  std::uint64_t version_ = 0;
  MakeHandle handle_{};
};

template <class MakeHandle>
class PoolEntities<MakeHandle>::iterator {
 public:
  using value_type = Entity;
  using difference_type = std::ptrdiff_t;
  using iterator_concept = std::forward_iterator_tag;
  using iterator_category = std::input_iterator_tag;

  iterator() = default;
  iterator(const PoolEntities& range, std::size_t place) noexcept : range_(range), place_(place) {}

  Entity operator*() const {
    range_.check();
    return range_.handle_(range_.table_->members().of(range_.id_.index())[place_]);
  }
  iterator& operator++() {
    range_.check();
    ++place_;
    return *this;
  }
  iterator operator++(int) { return std::exchange(*this, ++iterator(*this)); }
  friend bool operator==(const iterator& a, const iterator& b) noexcept {
    return a.place_ == b.place_;
  }

 private:
  PoolEntities range_;
  std::size_t place_ = 0;
};

}  // namespace tarn
