#include <tarn/reflect/query.hpp>

#include "boundary.hpp"

struct tarn_query {
  tarn::by_id::Query query;
  const tarn::detail::World* world;  // it knows the ledger, which C++ may move
};

namespace tarn::c {
namespace {

using by_id::Term;

std::vector<Term> terms_at(const tarn_term* terms, std::size_t count, int depth);

Term term_from(const tarn_term& term, int depth) {
  const ComponentId id{term.id};
  const auto members = [&] { return terms_at(term.members, term.member_count, depth + 1); };
  switch (term.kind) {
    case TARN_TERM_HAS:
      return id;
    case TARN_TERM_READ:
      return Term::read(id);
    case TARN_TERM_WRITE:
      return Term::write(id);
    case TARN_TERM_OPTIONAL_READ:
      return Term::optional_read(id);
    case TARN_TERM_OPTIONAL_WRITE:
      return Term::optional_write(id);
    case TARN_TERM_WITH:
      return Term::with(members());
    case TARN_TERM_WITHOUT:
      return Term::without(members());
    case TARN_TERM_ANY_OF:
      return Term::any_of(members());
  }
  detail::raise(ErrorCode::invalid_argument, {"the kind of a term is unknown"});
}

std::vector<Term> terms_at(const tarn_term* terms, std::size_t count, int depth) {
  if (depth > 256) {
    detail::raise(ErrorCode::invalid_argument,
                  {"a term contains itself, or nests more than 256 deep"});
  }
  std::vector<Term> all;
  for (const tarn_term& term : array_at(terms, count)) all.push_back(term_from(term, depth));
  return all;
}

const by_id::Query& query_at(const tarn_query* query) { return given(query, "the query")->query; }

Flow flow_after(tarn_status status) {
  if (status == TARN_STOP) return Flow::stop;
  check_callback(status);
  return Flow::next;
}

auto body_with(const tarn_query* query, tarn_body body, void* context) {
  return [world = given(query, "the query")->world, call = given(body, "the body"), context](
             Entity entity, std::span<void* const> values) {
    return flow_after(call(to_c(*world->owner), to_c(entity), values.data(), context));
  };
}

}  // namespace

extern "C" {

tarn_query* tarn_query_new(tarn_ledger* ledger, const tarn_term* terms, size_t term_count) {
  return result_of([&] {
    return new tarn_query{{ledger_at(ledger), terms_at(terms, term_count, 0)},
                          &detail::LedgerAccess::world(ledger_at(ledger))};
  });
}

tarn_query* tarn_query_in_pool(const tarn_query* query, tarn_id id, tarn_pool pool) {
  return result_of([&] {
    return new tarn_query{query_at(query).in_pool(ComponentId{id}, from_c(pool)), query->world};
  });
}

tarn_query* tarn_query_related_to(const tarn_query* query, tarn_id relation, tarn_entity target) {
  return result_of([&] {
    return new tarn_query{query_at(query).related_to(ComponentId{relation}, from_c(target)),
                          query->world};
  });
}

tarn_query* tarn_query_order_by(const tarn_query* query, tarn_id id, tarn_less less,
                                void* context) {
  return result_of([&] {
    const auto compare = [call = given(less, "the comparison"), context](
                             const void* a, const void* b) { return call(a, b, context); };
    return new tarn_query{query_at(query).order_by(ComponentId{id}, compare), query->world};
  });
}

void tarn_query_free(tarn_query* query) { delete query; }

tarn_status tarn_query_each(const tarn_query* query, tarn_body body, void* context) {
  return status_of([&] { query_at(query).each(body_with(query, body, context)); });
}

tarn_status tarn_query_each_pool(const tarn_query* query, tarn_id id, tarn_pool_body on_pool,
                                 tarn_body body, void* context) {
  return status_of([&] {
    const auto enter_pool = [call = given(on_pool, "the body"), context](
                                PoolId pool, const void* value, std::size_t matches) {
      return flow_after(call(to_c(pool), value, matches, context));
    };
    query_at(query).each_pool(ComponentId{id}, enter_pool, body_with(query, body, context));
  });
}

size_t tarn_query_count(const tarn_query* query) {
  return result_of([&] { return query_at(query).count(); });
}

size_t tarn_query_entities(const tarn_query* query, tarn_entity* out, size_t capacity) {
  return result_of([&] { return list_into(query_at(query).entities(), out, capacity); });
}

}  // extern "C"
}  // namespace tarn::c
