// A storage as the conformance rules see it, with its types erased.
//
// The rules are compiled once against these interfaces, so a storage under test instantiates only
// their adapters. A value goes in as the number that it is made from, and comes out as an address
// that `Candidate::holds` can check against a number.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include <tarn/core/entity.hpp>
#include <tarn/core/function_ref.hpp>
#include <tarn/fwd.hpp>
#include <tarn/storage/permutation.hpp>

namespace tarn::detail::conformance {

using ValueVisitor = FunctionRef<void(const void*)>;
using RowVisitor = FunctionRef<void(Entity, const void*)>;

/// What each way to look an entity up gave, on the storage as const or not.
struct Lookups {
  const void* get;
  const void* try_get;
  const void* by_entity;
  const void* by_row;
};

enum class Access : std::uint8_t { as_const, as_mutable };

/// One storage. Each call is the storage's own of that name; `Facts` says which may be made.
class Subject {
 public:
  virtual ~Subject() = default;

  [[nodiscard]] virtual const SparseIntSet& indices() const = 0;
  [[nodiscard]] virtual const void* value_at(std::size_t row, Access access) = 0;
  /// `emplace`, for a value that cannot be moved.
  virtual void set(Entity entity, int number) = 0;
  virtual void emplace(Entity entity, int number) = 0;
  /// `set(entity, get(from))`, and the same through `emplace`.
  virtual void set_from(Entity entity, Entity from) = 0;
  virtual void emplace_from(Entity entity, Entity from) = 0;
  /// Writes through the reference that `value_at` gives.
  virtual void assign(std::size_t row, int number) = 0;
  virtual bool remove(Entity entity) = 0;
  virtual void swap_rows(std::size_t a, std::size_t b) = 0;
  virtual void clear() = 0;

  [[nodiscard]] virtual std::size_t size() const = 0;
  [[nodiscard]] virtual bool empty() const = 0;
  [[nodiscard]] virtual bool contains(Entity entity) const = 0;
  [[nodiscard]] virtual const void* try_get(Entity entity) const = 0;
  [[nodiscard]] virtual Lookups look_up(Entity entity, std::size_t row, Access access) = 0;
  virtual void iterate(Access access, ValueVisitor visit) = 0;
  virtual void pop(Entity entity, ValueVisitor visit) = 0;
  virtual void pop_last(RowVisitor visit) = 0;
  virtual void swap_order(Entity a, Entity b) = 0;
  virtual void permute(const Permutation& order) = 0;
  virtual void sort(FunctionRef<bool(const void*, const void*)> less) = 0;
  /// `other` must come from the same `Candidate`.
  [[nodiscard]] virtual bool equals(const Subject& other) const = 0;
  virtual void shrink_to_fit() = 0;
  virtual void validate() const = 0;
};

/// The other component in the suite's joins.
struct Partner {
  int number;
};

/// The calls of a `Ledger` that name the value type, T.
class LedgerCalls {
 public:
  virtual ~LedgerCalls() = default;

  /// `register_storage`, if the storage needs that.
  virtual void prepare(Ledger& ledger) const = 0;
  virtual void set(Ledger& ledger, Entity entity, int number) const = 0;
  virtual bool remove(Ledger& ledger, Entity entity) const = 0;
  [[nodiscard]] virtual const void* try_get(const Ledger& ledger, Entity entity) const = 0;
  [[nodiscard]] virtual const SparseIntSet& indices(Ledger& ledger) const = 0;
  /// `query<const T>().each`.
  virtual void each(Ledger& ledger, RowVisitor visit) const = 0;
  /// `query<const T, const Partner>().each`.
  virtual void join(Ledger& ledger,
                    FunctionRef<void(Entity, const void*, Partner)> visit) const = 0;
  /// Gives each T the number of its `Partner`, in `query<T, const Partner>().each`.
  virtual void assign_from_partners(Ledger& ledger) const = 0;
  /// `sort_together<Partner, T>`.
  virtual void sort_with_partners(Ledger& ledger) const = 0;
};

/// What some rules need of a storage and its value type.
struct Facts {
  std::string_view name;
  std::size_t alignment;
  std::uint32_t index_limit;
  bool movable;
  bool copyable;
  bool assignable;  ///< through `value_at`
  bool emplaces;    ///< beside `set`
  bool pops;
  bool has_equality;
  bool counted;  ///< the value is a `Throwing`
};

/// One storage type.
class Candidate {
 public:
  virtual ~Candidate() = default;

  [[nodiscard]] virtual Facts facts() const = 0;
  [[nodiscard]] virtual std::unique_ptr<Subject> make() const = 0;
  [[nodiscard]] virtual bool holds(const void* value, int number) const = 0;
  /// Whether the two numbers make equal values.
  [[nodiscard]] virtual bool alike(int a, int b) const = 0;
  /// Null if a Ledger keeps the value type in another storage.
  [[nodiscard]] virtual const LedgerCalls* ledger_calls() const = 0;
};

}  // namespace tarn::detail::conformance
