// Misuses of the Ledger's verbs. Without a macro, this is the nearest code that must compile.
#include <memory>
#include <mutex>
#include <vector>

#include <tarn/tarn.hpp>

namespace tarn::test::ledger_errors {

struct Position {
  int x;
};

struct Owner {
  explicit Owner(int number) : owned(std::make_unique<int>(number)) {}
  std::unique_ptr<int> owned;
};

struct Lock {
  using tarn_storage = StableComponent<Lock>;
  std::mutex mutex;
};

struct Inventory {
  std::vector<std::unique_ptr<int>> items;
};

class AncestorStorage : public Component<Position> {};
struct Ancestor {
  using tarn_storage = AncestorStorage;
};
struct Heir : Ancestor {};

void verbs(Ledger& ledger) {
  const Entity entity = ledger.create(Position{1}, Owner(2));
  ledger.emplace<Lock>(entity);
#ifdef ENTITY_AS_A_COMPONENT
  // error: not const, an array, a reference or an Entity; wrap it in a struct
  ledger.set(entity, ledger.create());
#endif
#ifdef ONE_TYPE_TWICE
  // error: one call names the same component type twice
  ledger.create(Position{1}, Position{2});
#endif
#ifdef IMMOVABLE_TYPE_IN_THE_DEFAULT_STORAGE
  // error: needs `using tarn_storage = tarn::StableComponent<T>;`
  ledger.emplace<std::mutex>(entity);
#endif
#ifdef SET_OF_AN_IMMOVABLE_VALUE
  // error: this value cannot be moved; build it in place with emplace
  ledger.set(entity, Lock{});
#endif
#ifdef ADD_WITHOUT_A_DEFAULT_CONSTRUCTOR
  // error: add needs a default constructor; use set or emplace
  ledger.add<Owner>(entity);
#endif
#ifdef EMPLACE_WITH_WRONG_ARGUMENTS
  // error: cannot be built from the arguments of emplace
  ledger.emplace<Owner>(entity, "two");
#endif
#ifdef MANY_COPIES_OF_A_MOVE_ONLY_VALUE
  // error: copies its values; see tarn::is_copyable
  ledger.create_many(2, Owner(3));
#endif
#ifdef MANY_COPIES_OF_A_LIST_OF_OWNERS
  // error: copies its values; see tarn::is_copyable
  ledger.create_many(2, Inventory{});
#endif
#ifdef INHERITED_STORAGE_OF_ANOTHER_TYPE
  // error: give this type a `using tarn_storage = ...;` of its own
  ledger.set(entity, Heir{});
#endif
#ifdef SORT_BY_POOL_OF_A_PLAIN_TYPE
  // error: the first type of sort_by_pool is the pooled one
  ledger.sort_by_pool<Position, Owner>();
#endif
}

}  // namespace tarn::test::ledger_errors
