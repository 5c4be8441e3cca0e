// What `where`, `with_key` and `key_between` ask of a value.
#pragma once

#include <cstdint>
#include <tuple>
#include <utility>
#include <vector>

#include <tarn/state/typed_column.hpp>

namespace tarn::detail {

class ValueFilter {
 public:
  ValueFilter() = default;
  ValueFilter(const ValueFilter&) = delete;
  ValueFilter& operator=(const ValueFilter&) = delete;
  virtual ~ValueFilter();

  [[nodiscard]] virtual bool accepts(const void* value) const = 0;
  /// Lists the entity indices, or for a pooled type the pool indices, whose values it accepts.
  /// Returns false if no index can tell.
  virtual bool look_up(const ComponentColumn& /*column*/,
                       std::vector<std::uint32_t>& /*found*/) const {
    return false;
  }
};

template <class T, class Test>
class TestFilter final : public ValueFilter {
 public:
  explicit TestFilter(Test test) : test_(std::move(test)) {}

  [[nodiscard]] bool accepts(const void* value) const override {
    return test_(*static_cast<const T*>(value));
  }

 private:
  Test test_;
};

/// `Bounds` are one key, or the least and the most.
template <class T, class... Bounds>
class KeyFilter final : public ValueFilter {
 public:
  explicit KeyFilter(Bounds... bounds) : bounds_(std::move(bounds)...) {}

  [[nodiscard]] bool accepts(const void* value) const override {
    const auto has = [value](const Bounds&... keys) {
      return KeysOf<T>::has(*static_cast<const T*>(value), keys...);
    };
    return std::apply(has, bounds_);
  }

  bool look_up(const ComponentColumn& column, std::vector<std::uint32_t>& found) const override {
    const auto search = [&](const auto& table) {
      const auto list = [&](const Bounds&... keys) {
        if (!(KeysOf<T>::is_findable(keys) && ...)) return;
        table.for_each(keys..., [&found](std::uint32_t id) { found.push_back(id); });
      };
      std::apply(list, bounds_);
    };
    const auto& storage = static_cast<const TypedColumn<T>&>(column).storage;
    if constexpr (Pooled<T>) {
      PoolAccess::store(storage).keys.search(PoolAccess::store(storage).values, search);
    } else {
      search(storage.table());
    }
    return true;
  }

 private:
  std::tuple<Bounds...> bounds_;
};

}  // namespace tarn::detail
