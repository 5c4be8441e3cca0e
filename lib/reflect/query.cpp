#include <optional>

#include <tarn/query/join.hpp>
#include <tarn/query/loops.hpp>
#include <tarn/query/ordering.hpp>
#include <tarn/reflect/query.hpp>

#include "arguments.hpp"

namespace tarn::by_id {

using NodeKind = detail::Term::Kind;

namespace {

class ValueOrder final : public detail::SortRule {
 public:
  ValueOrder(std::span<const detail::Term> query_terms, std::uint32_t lane,
             const detail::ComponentColumn& column, Query::Less less)
      : SortRule(query_terms, {&lane, 1}), column_(&column), less_(std::move(less)) {}

  void sort(const detail::World& /*world*/, detail::Ranking& ranking) const override {
    const std::uint64_t shape = column_->indices().shape();
    ranking.sort([&](std::uint32_t a, std::uint32_t b) {
      if (column_->indices().shape() != shape) detail::raise_changed_under_loop();
      return less_(column_->value_at(ranking.row(a, 0)), column_->value_at(ranking.row(b, 0)));
    });
  }

 private:
  const detail::ComponentColumn* column_;
  Query::Less less_;
};

}  // namespace

Term::Term(ComponentId id) : Term(detail::Term{.kind = NodeKind::has, .id = id}) {}

Term Term::read(ComponentId id) { return Term(detail::Term{.kind = NodeKind::fetch, .id = id}); }

Term Term::write(ComponentId id) {
  return Term(detail::Term{.kind = NodeKind::fetch, .writable = true, .id = id});
}

Term Term::optional_read(ComponentId id) {
  return Term(detail::Term{.kind = NodeKind::optional, .id = id});
}

Term Term::optional_write(ComponentId id) {
  return Term(detail::Term{.kind = NodeKind::optional, .writable = true, .id = id});
}

Term Term::with(const std::vector<Term>& filters) { return group(NodeKind::all, filters, false); }

Term Term::without(const std::vector<Term>& filters) {
  return group(NodeKind::none, filters, false);
}

Term Term::any_of(const std::vector<Term>& filters) { return group(NodeKind::any, filters, false); }

Term Term::group(NodeKind kind, const std::vector<Term>& members, bool takes_values) {
  Term all(detail::Term{.kind = kind});
  for (const Term& member : members) {
    if (!takes_values && member.nodes_.front().is_lane()) {
      detail::raise(ErrorCode::invalid_argument,
                    {"a term that passes a value cannot go inside with, without or any_of"});
    }
    all.nodes_.insert(all.nodes_.end(), member.nodes_.begin(), member.nodes_.end());
  }
  all.nodes_.front().span = static_cast<std::uint32_t>(all.nodes_.size());
  return all;
}

/// One pass over a query: its join, and a deferral if the ledger is mutable.
class Query::Run {
 public:
  Run(const Query& query, std::span<const detail::Term> terms, bool may_stop)
      : join(query.selection_, terms, detail::demand_for(may_stop, query.writable_ != nullptr)),
        query_(&query),
        values_(query.lanes_.size()) {
    if (query.writable_ != nullptr) deferral_.emplace(query.writable_->queue);
  }

  Flow visit(const detail::Chunk& chunk, Body body) {
    const detail::EntityTable& entities = query_->selection_.world->entities;
    for (std::uint32_t at = 0; at < chunk.size; ++at) {
      for (std::size_t lane = 0; lane < values_.size(); ++lane) {
        const std::uint32_t row = chunk.row(lane, at);
        values_[lane] = row != detail::no_row ? query_->lanes_[lane]->value_at(row) : nullptr;
      }
      if (body(entities.at(chunk.id(at)), values_) == Flow::stop) return Flow::stop;
      check();
    }
    return Flow::next;
  }
  void check() const {
    if (!deferral_) join.check_walked();
  }
  void close() {
    if (deferral_) deferral_->close();
  }

  detail::Join join;

 private:
  const Query* query_;
  std::vector<void*> values_;
  std::optional<detail::Deferral> deferral_;
};

Query::Query(Ledger& ledger, const std::vector<Term>& terms)
    : Query(detail::world_of(ledger), &detail::world_of(ledger), terms) {}

Query::Query(const Ledger& ledger, const std::vector<Term>& terms)
    : Query(detail::world_of(ledger), nullptr, terms) {}

Query::Query(const detail::World& world, detail::World* writable, const std::vector<Term>& terms)
    : writable_(writable),
      selection_(world, writable != nullptr),
      terms_(Term::group(NodeKind::all, terms, true).nodes_) {
  for (const detail::Term& term : terms_) {
    if (!term.is_group()) static_cast<void>(world.types.at(term.id));
    if (!term.is_lane()) continue;
    const detail::ComponentColumn& column = detail::component_at(world, term.id);
    lanes_.push_back(&column);
    if (!term.writable) continue;
    detail::check_editable(column);
    if (writable == nullptr) {
      detail::raise(ErrorCode::read_only, {"a const Ledger's query cannot write ", column.name()});
    }
  }
}

void Query::each(Body body) const {
  Run run(*this, terms_, true);
  run.join.use_cache(selection_);
  while (const detail::Chunk chunk = run.join.next()) {
    if (run.visit(chunk, body) == Flow::stop) break;
  }
  run.close();
}

void Query::each_pool(ComponentId id, PoolBody on_pool, Body body) const {
  const detail::ComponentColumn& column = detail::pooled_at(*selection_.world, id);
  const detail::PoolTable& table = *column.pools();
  std::vector<detail::Term> terms = terms_;
  terms.push_back({.kind = NodeKind::fetch, .id = id});
  ++terms.front().span;

  Run run(*this, terms, false);
  const auto matches = run.join.by_pool(selection_, table);
  const std::uint64_t moves = table.moves();
  for (const detail::Matches::Group& group : matches->groups) {
    const PoolId pool = table.id_of(group.pool);
    if (on_pool(pool, column.pool_editor().value(group.pool), group.size) == Flow::stop) break;
    run.check();
    for (std::size_t at = group.first_chunk; at != group.end_chunk; ++at) {
      if (run.visit(matches->chunk(at), body) == Flow::stop) return run.close();
    }
    if (table.moves() != moves) detail::raise_changed_under_loop();
  }
  run.close();
}

std::size_t Query::count() const {
  detail::Join join(selection_.unordered(), terms_);
  join.use_cache(selection_.unordered());
  return join.count();
}

bool Query::empty() const {
  return !detail::Join(selection_.unordered(), terms_, detail::Demand::any).next();
}

std::vector<Entity> Query::entities() const { return detail::Join(selection_, terms_).entities(); }

Query Query::in_pool(ComponentId id, PoolId pool) const {
  const detail::Column& column = detail::pooled_at(*selection_.world, id);
  return narrowed({.kind = detail::Subset::Kind::pool, .pool = pool, .id = column.id()});
}

Query Query::related_to(ComponentId relation, Entity target) const {
  const detail::Column& column = detail::relation_at(*selection_.world, relation);
  return narrowed({.kind = detail::Subset::Kind::sources, .target = target, .id = column.id()});
}

Query Query::among(const EntitySetView& set) const {
  return narrowed({.kind = detail::Subset::Kind::handles, .handles = set});
}

Query Query::order_by(ComponentId id, Less less) const {
  const detail::ComponentColumn& column = detail::component_at(*selection_.world, id);
  if (!less) detail::raise(ErrorCode::invalid_argument, {"order_by needs a comparison"});
  std::uint32_t lane = 0;
  for (const detail::Term& term : terms_) {
    if (term.kind == NodeKind::fetch && term.id == id) {
      Query query = *this;
      query.selection_ = detail::ordered(
          selection_, std::make_shared<ValueOrder>(terms_, lane, column, std::move(less)), &column);
      return query;
    }
    if (term.is_lane()) ++lane;
  }
  detail::raise(ErrorCode::invalid_argument,
                {"to order by ", column.name(), ", the query needs a read or write term for it"});
}

Query Query::narrowed(detail::Subset subset) const {
  Query query = *this;
  query.selection_.narrow(std::move(subset));
  return query;
}

}  // namespace tarn::by_id
