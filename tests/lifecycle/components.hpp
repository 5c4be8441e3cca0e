// The few component types that all the lifecycle tests share, and a record of their hooks.
#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <gtest/gtest.h>

#include <tarn/lifecycle.hpp>

namespace tarn::test::lifecycle {

using Lines = std::vector<std::string>;
using Entities = std::vector<Entity>;

/// A custom storage, and a read-only one: the Ledger can replace its values but not edit them.
template <class T>
class Shelf : public StorageBase<Shelf<T>, T> {
 public:
  [[nodiscard]] const SparseIntSet& indices() const { return indices_; }
  [[nodiscard]] const T& value_at(std::size_t row) const { return values_[row]; }

  void set(Entity entity, T value) {
    if (indices_.insert(entity.index())) values_.emplace_back();
    values_[indices_.row_of(entity.index())] = value;
  }
  bool remove(Entity entity) {
    if (!indices_.contains(entity.index())) return false;
    values_[indices_.row_of(entity.index())] = values_.back();
    values_.pop_back();
    return indices_.erase(entity.index());
  }
  void swap_rows(std::size_t a, std::size_t b) {
    std::swap(values_[a], values_[b]);
    indices_.swap_rows(a, b);
  }
  void clear() {
    values_.clear();
    indices_.clear();
  }

 private:
  SparseIntSet indices_;
  std::deque<T> values_;
};

/// What the hooks have seen since the last `heard()`.
inline Lines trace;
inline Lines heard() { return std::exchange(trace, {}); }

struct Mass {
  static constexpr const char* label = "Mass";
  int n = 0;
};

struct Skin {
  using tarn_storage = PooledComponent<Skin>;
  static constexpr const char* label = "Skin";
  int n = 0;
};

struct Tile {
  using tarn_storage = Shelf<Tile>;
  static constexpr const char* label = "Tile";
  int n = 0;
};

/// Has both member hooks.
struct Body {
  static constexpr const char* label = "Body";
  int n = 0;

  void on_create(Entity /*entity*/) const { trace.push_back("create Body " + std::to_string(n)); }
  void on_destroy() const { trace.push_back("destroy Body " + std::to_string(n)); }
};

using EachStorage = ::testing::Types<Mass, Skin, Tile>;

/// What a listener throws.
struct Refusal : std::runtime_error {
  Refusal() : std::runtime_error("refused") {}
};

#ifdef __cpp_exceptions
inline void refuse(Entity /*entity*/) { throw Refusal(); }
#endif

/// A listener that adds lines such as "set Mass 3" to the trace.
template <class T>
auto note(const char* verb) {
  return [verb](Entity, const T& value) {
    trace.push_back(verb + (' ' + std::string(T::label)) + ' ' + std::to_string(value.n));
  };
}

template <class T>
void trace_hooks(Ledger& ledger) {
  ledger.on_add<T>(note<T>("add"));
  ledger.before_set<T>([](Entity, const T& incoming, const T& stored) {
    trace.push_back("before " + std::string(T::label) + ' ' + std::to_string(stored.n) + '>' +
                    std::to_string(incoming.n));
  });
  ledger.on_set<T>(note<T>("set"));
  ledger.on_remove<T>(note<T>("remove"));
}

using Values = std::map<Entity, int>;

template <class T>
Values values_of(const Ledger& ledger) {
  Values values;
  const auto storage = ledger.storage<T>();
  for (std::size_t row = 0; row < storage.size(); ++row) {
    values[storage.entity_at(row)] = storage.value_at(row).n;
  }
  return values;
}

/// Keeps `index` equal to `values_of<T>`, by hooks alone.
template <class T>
void keep_index(Ledger& ledger, Values& index) {
  const auto enter = [&index](Entity entity, const T& value) { index[entity] = value.n; };
  ledger.on_add<T>(enter);
  ledger.on_set<T>(enter);
  ledger.on_remove<T>([&index](Entity entity) { index.erase(entity); });
}

/// A ledger with one empty entity, which must be valid when the test ends.
class WithLedger : public ::testing::Test {
 public:
  WithLedger() { trace.clear(); }

  Values index;
  Ledger ledger;
  Entity e = ledger.create();

 private:
  // The contents end here without their listeners' captures, which were the test's locals.
  void TearDown() override {
    ledger.validate();
    for (const auto& column : detail::LedgerAccess::world(ledger).types.all()) {
      column->on_remove.disconnect_all();
    }
  }
};

}  // namespace tarn::test::lifecycle

template <>
struct tarn::is_copyable<tarn::test::lifecycle::Body> : std::true_type {};
