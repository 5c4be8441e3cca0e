// Misuses of queries. Without a macro, this is the nearest code that must compile.
#include <tarn/tarn.hpp>

namespace tarn::test::query_errors {

struct Position {
  int x;
};

struct Mass {
  int kilograms;
};

struct Material {
  using tarn_storage = PooledComponent<Material>;
  int colour;
};

void terms(Ledger& ledger, const Ledger& view) {
  ledger.query<Position, Optional<const Material>>().each([](Position&, const Material*) {});
  view.query<const Position, Without<Mass>>().each([](const Position&) {});
#ifdef WRITABLE_POOLED_TERM
  // error: a pooled or read-only component cannot be a writable term; write `const T`
  ledger.query<Position, Material>().each([](Position&, Material&) {});
#endif
#ifdef WRITABLE_OPTIONAL_POOLED_TERM_IN_A_RANGE_FOR
  // error: a pooled or read-only component cannot be a writable term
  for (auto [entity, material] : ledger.query<Optional<Material>>()) ledger.destroy_later(entity);
#endif
#ifdef WRITABLE_TERM_OF_A_CONST_LEDGER
  // error: a const Ledger's query takes const terms
  view.query<Position>().each([](Position&) {});
#endif
#ifdef OPTIONAL_IN_A_FILTER
  // error: Optional passes an argument, so it cannot go inside With, Without or AnyOf
  ledger.query<Position, AnyOf<Optional<Mass>>>().each([](Position&) {});
#endif
#ifdef CONST_OUTSIDE_OPTIONAL
  // error: a query takes `T`, `const T`, `Optional<T>`, `Optional<const T>` and filters
  ledger.query<Position, const Optional<Mass>>().each([](Position&, const Mass*) {});
#endif
#ifdef REFERENCE_AS_A_TERM
  // error: no reference
  ledger.query<Position&>().each([](Position&) {});
#endif
#ifdef POINTER_AS_A_TERM
  // error: a pointer is not a term; write `Optional<T>`
  ledger.query<Position, Mass*>().each([](Position&, Mass*) {});
#endif
#ifdef POINTER_IN_A_FILTER
  // error: a pointer is not a term
  ledger.query<Position, Without<const Mass*>>().each([](Position&) {});
#endif
#ifdef ENTITY_AS_A_TERM
  // error: no Entity, which a body can take first in any case
  ledger.query<Entity, Position>().each([](Entity, Position&) {});
#endif
}

void bodies(Ledger& ledger) {
  const auto query = ledger.query<Position, const Mass>();
  query.each([](Entity, Position&, const Mass&) {});
  query.each_pool<Material>(
      [](const Material&, auto members) { members.each([](Position&, const Mass&) {}); });
#ifdef BODY_WITH_ARGUMENTS_IN_THE_WRONG_ORDER
  // error: the body does not fit the query
  query.each([](const Mass&, Position&) {});
#endif
#ifdef CHUNK_BODY_THAT_TAKES_ONE_VALUE
  // error: the body of each_chunk takes a std::span<const Entity> if it likes
  query.each_chunk([](Position&, const Mass&) {});
#endif
#ifdef BODY_THAT_WRITES_A_CONST_TERM
  // error: the body does not fit the query
  query.each([](Position&, Mass&) {});
#endif
#ifdef BODY_OF_MEMBERS_THAT_DOES_NOT_FIT
  // error: the body does not fit the query
  query.each_pool<Material>([](const Material&, auto members) { members.each([](Position&) {}); });
#endif
#ifdef BODY_THAT_WRITES_A_POOL
  // error: the body of each_pool<T> takes (const T& value, auto members)
  query.each_pool<Material>([](Material&, auto) {});
#endif
#ifdef EACH_POOL_OF_A_PLAIN_TYPE
  // error: each_pool and in_pool take a pooled component
  query.each_pool<Mass>([](const Mass&, auto) {});
#endif
}

void results(Ledger& ledger) {
  const auto query = ledger.query<Position>();
  query.each([](Position&) { return Flow::stop; });
  query.each_pool<Material>([](const Material&, auto) { return Flow::stop; });
  ledger.relation<ChildOf>().walk([](Entity, Entity) { return Flow::stop; });
#ifdef BODY_THAT_RETURNS_FALSE
  // error: to stop early, return tarn::Flow::stop
  query.each([](Position&) { return false; });
#endif
#ifdef BODY_OF_EACH_POOL_THAT_RETURNS_A_NUMBER
  // error: to stop early, return tarn::Flow::stop
  query.each_pool<Material>([](const Material&, auto members) { return members.count(); });
#endif
#ifdef WALK_THAT_RETURNS_FALSE
  // error: to stop early, return tarn::Flow::stop
  ledger.relation<ChildOf>().walk([](Entity, Entity) { return false; });
#endif
#ifdef PARALLEL_BODY_THAT_STOPS
  // error: the body of par_each returns nothing
  query.par_each([](Position&) { return Flow::stop; });
#endif
}

void links_and_keys(Ledger& ledger) {
  ledger.query<Position, FromParent<Mass>>().par_each([](Position&, Mass) {});
#ifdef PARENT_THAT_THREADS_WRITE
  // error: threads would read a parent's value while another writes it
  ledger.query<Position, FromParent<Position>>().par_each([](Position&, Position) {});
#endif
#ifdef KEY_OF_A_TYPE_WITHOUT_ONE
  // error: with_key takes a type that declares a key
  static_cast<void>(ledger.query<Position>().with_key<Mass>(1));
#endif
#ifdef FIND_WITHOUT_A_UNIQUE_KEY
  // error: find takes a type that declares a UniqueKey
  static_cast<void>(ledger.find<Mass>(1));
#endif
}

void copies(Ledger& ledger) {
  const auto query = ledger.query<Position, const Mass, With<Prefab>>();
  query.each([](const Position&, Mass) {});
  query.each([](auto, auto& position, auto mass) { position.x = mass.kilograms; });
  ledger.query<Disabled, Optional<Mass>>().each([](Disabled, auto) {});
#ifdef WRITABLE_TERM_BY_VALUE
  // error: takes a writable term by value, so what it writes is lost; take `T&` or `auto&`
  query.each([](Entity, Position position, Mass) { ++position.x; });
#endif
#ifdef WRITABLE_TERM_AS_AUTO
  // error: takes a writable term by value
  query.each([](auto position, const auto&) { ++position.x; });
#endif
#ifdef WRITABLE_TERM_BY_VALUE_IN_PARALLEL
  // error: takes a writable term by value
  query.par_each([](Position position, Mass, Commands&) { ++position.x; });
#endif
#ifdef WRITABLE_TERM_BY_VALUE_IN_A_POOL
  // error: takes a writable term by value
  query.each_pool<Material>([](auto&, auto members) { members.each([](Position, Mass) {}); });
#endif
}

}  // namespace tarn::test::query_errors
