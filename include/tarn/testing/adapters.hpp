// The interfaces of candidate.hpp for a storage `S`: all that the suite instantiates per type.
#pragma once

#include <concepts>
#include <cstddef>
#include <memory>
#include <utility>

#include <tarn/tarn.hpp>
#include <tarn/testing/candidate.hpp>
#include <tarn/testing/traits.hpp>
#include <tarn/testing/values.hpp>

namespace tarn::detail::conformance {

template <Storage S, class T = detail::ValueOf<S>>
inline constexpr Facts facts_of{
    .name = detail::type_name<S>,
    .alignment = alignof(T),
    .index_limit = index_limit<S>(),
    .movable = detail::Movable<T>,
    .copyable = detail::Movable<T> && detail::Copyable<T>,
    .assignable = detail::Movable<T> && WritableStorage<S>,
    .emplaces = detail::Movable<T> && detail::HasEmplace<S, T>,
    .pops = detail::Movable<T> &&
            (WritableStorage<S> || detail::Copyable<T> || detail::is_pooled_storage<S>),
    .has_equality = std::equality_comparable<S>,
    .counted = detail::is_instance_of<T, Throwing>,
};

template <class S, class T>
void assign_number(T& target, int number) {
  T value = make_value<S>(number);
  detail::move_over(target, value);
}

template <Storage S>
class SubjectFor final : public Subject {
  using T = detail::ValueOf<S>;
  static constexpr Facts facts = facts_of<S>;

 public:
  [[nodiscard]] const SparseIntSet& indices() const override { return storage_.indices(); }
  [[nodiscard]] const void* value_at(std::size_t row, Access access) override {
    return std::addressof(access == Access::as_const ? view().value_at(row)
                                                     : storage_.value_at(row));
  }
  void set(Entity entity, int number) override {
    if constexpr (facts.movable) {
      storage_.set(entity, make_value<S>(number));
    } else {
      storage_.emplace(entity, number);
    }
  }
  void emplace([[maybe_unused]] Entity entity, [[maybe_unused]] int number) override {
    if constexpr (facts.emplaces) storage_.emplace(entity, make_value<S>(number));
  }
  void set_from([[maybe_unused]] Entity entity, [[maybe_unused]] Entity from) override {
    if constexpr (facts.copyable) storage_.set(entity, view().get(from));
  }
  void emplace_from([[maybe_unused]] Entity entity, [[maybe_unused]] Entity from) override {
    if constexpr (facts.copyable && facts.emplaces) storage_.emplace(entity, view().get(from));
  }
  void assign([[maybe_unused]] std::size_t row, [[maybe_unused]] int number) override {
    if constexpr (facts.assignable) assign_number<S>(storage_.value_at(row), number);
  }
  bool remove(Entity entity) override { return storage_.remove(entity); }
  void swap_rows(std::size_t a, std::size_t b) override { storage_.swap_rows(a, b); }
  void clear() override { storage_.clear(); }

  [[nodiscard]] std::size_t size() const override { return storage_.size(); }
  [[nodiscard]] bool empty() const override { return storage_.empty(); }
  [[nodiscard]] bool contains(Entity entity) const override { return storage_.contains(entity); }
  [[nodiscard]] const void* try_get(Entity entity) const override {
    return storage_.try_get(entity);
  }
  [[nodiscard]] Lookups look_up(Entity entity, std::size_t row, Access access) override {
    return access == Access::as_const ? look_up_in(view(), entity, row)
                                      : look_up_in(storage_, entity, row);
  }
  void iterate(Access access, ValueVisitor visit) override {
    if (access == Access::as_const) {
      for (const T& value : view()) visit(std::addressof(value));
    } else {
      for (const T& value : storage_) visit(std::addressof(value));
    }
  }
  void pop([[maybe_unused]] Entity entity, [[maybe_unused]] ValueVisitor visit) override {
    if constexpr (facts.pops) {
      const T value = storage_.pop(entity);
      visit(std::addressof(value));
    }
  }
  void pop_last([[maybe_unused]] RowVisitor visit) override {
    if constexpr (facts.pops) {
      const auto [entity, value] = storage_.pop();
      visit(entity, std::addressof(value));
    }
  }
  void swap_order(Entity a, Entity b) override { storage_.swap_order(a, b); }
  void permute(const Permutation& order) override { storage_.permute(order); }
  void sort(FunctionRef<bool(const void*, const void*)> less) override {
    storage_.sort(
        [less](const T& a, const T& b) { return less(std::addressof(a), std::addressof(b)); });
  }
  [[nodiscard]] bool equals([[maybe_unused]] const Subject& other) const override {
    if constexpr (facts.has_equality) {
      return storage_ == static_cast<const SubjectFor&>(other).storage_;
    } else {
      return false;
    }
  }
  void shrink_to_fit() override { storage_.shrink_to_fit(); }
  void validate() const override { storage_.validate(); }

 private:
  [[nodiscard]] const S& view() const noexcept { return storage_; }

  static Lookups look_up_in(auto& storage, Entity entity, std::size_t row) {
    return {.get = std::addressof(storage.get(entity)),
            .try_get = storage.try_get(entity),
            .by_entity = std::addressof(storage[entity]),
            .by_row = std::addressof(storage[row])};
  }

  S storage_ = make_storage<S>();
};

template <Storage S>
class LedgerCallsFor final : public LedgerCalls {
  using T = detail::ValueOf<S>;

  /// Lets the Ledger build in place a storage that cannot be moved.
  struct InPlace {
    operator S() const { return make_storage<S>(); }
  };

 public:
  void prepare([[maybe_unused]] Ledger& ledger) const override {
    if constexpr (GivesStorages<S> && std::move_constructible<S>) {
      ledger.register_storage<T>(make_storage<S>());
    } else if constexpr (GivesStorages<S>) {
      ledger.register_storage<T>(InPlace{});
    }
  }
  void set(Ledger& ledger, Entity entity, int number) const override {
    if constexpr (facts_of<S>.movable) {
      ledger.set(entity, make_value<S>(number));
    } else {
      ledger.emplace<T>(entity, number);
    }
  }
  bool remove(Ledger& ledger, Entity entity) const override { return ledger.remove<T>(entity); }
  [[nodiscard]] const void* try_get(const Ledger& ledger, Entity entity) const override {
    return ledger.try_get<T>(entity);
  }
  [[nodiscard]] const SparseIntSet& indices(Ledger& ledger) const override {
    return ledger.storage<T>().raw().indices();
  }
  void each(Ledger& ledger, RowVisitor visit) const override {
    ledger.query<const T>().each(
        [visit](Entity entity, const T& value) { visit(entity, std::addressof(value)); });
  }
  void join(Ledger& ledger, FunctionRef<void(Entity, const void*, Partner)> visit) const override {
    ledger.query<const T, const Partner>().each(
        [visit](Entity entity, const T& value, const Partner& partner) {
          visit(entity, std::addressof(value), partner);
        });
  }
  void assign_from_partners([[maybe_unused]] Ledger& ledger) const override {
    if constexpr (facts_of<S>.assignable) {
      ledger.query<T, const Partner>().each(
          [](T& value, const Partner& partner) { assign_number<S>(value, partner.number); });
    }
  }
  void sort_with_partners(Ledger& ledger) const override { ledger.sort_together<Partner, T>(); }
};

template <Storage S>
class CandidateFor final : public Candidate {
  using T = detail::ValueOf<S>;

 public:
  [[nodiscard]] Facts facts() const override { return facts_of<S>; }
  [[nodiscard]] std::unique_ptr<Subject> make() const override {
    return std::unique_ptr<Subject>(new SubjectFor<S>);
  }
  [[nodiscard]] bool holds(const void* value, int number) const override {
    return equal_values(*static_cast<const T*>(value), make_value<S>(number));
  }
  [[nodiscard]] bool alike(int a, int b) const override {
    return equal_values(make_value<S>(a), make_value<S>(b));
  }
  [[nodiscard]] const LedgerCalls* ledger_calls() const override {
    if constexpr (std::same_as<storage_for_t<T>, S>) {
      static const LedgerCallsFor<S> calls;
      return &calls;
    } else {
      return nullptr;
    }
  }
};

template <Storage S>
const Candidate& candidate() {
  static const CandidateFor<S> instance;
  return instance;
}

}  // namespace tarn::detail::conformance
