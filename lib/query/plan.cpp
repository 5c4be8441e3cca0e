#include <algorithm>
#include <tuple>

#include <boost/unordered/unordered_flat_map.hpp>

#include <tarn/core/error.hpp>
#include <tarn/query/plan.hpp>
#include <tarn/state/relation_column.hpp>

namespace tarn::detail {
namespace {

/// Calls `fn` with the place of each member of the group at `group`.
template <class Fn>
void for_each_member(std::span<const Term> terms, std::size_t group, const Fn& fn) {
  for (std::size_t at = group + 1; at < group + terms[group].span; at += terms[at].span) fn(at);
}

const Column* column_of(const World& world, const Term& term) {
  if (term.key == nullptr) return &world.types.at(term.id);
  const Column* column = world.types.find(*term.key);
  if (column != nullptr || term.relation_key == nullptr) return column;
  const Column* relation = world.types.find(*term.relation_key);
  if (relation != nullptr && term.is_lane()) {
    raise(ErrorCode::invalid_argument,
          {term.key->name,
           " is a relation, so a query cannot pass it to its body: filter with Related<",
           term.key->name, ">, and read the links through LinkTo or relation<", term.key->name,
           ">()"});
  }
  return relation;
}

void check_exclusive(const Column& relation) {
  if (relation.policy().exclusive) return;
  raise(ErrorCode::invalid_argument,
        {"a query cannot follow ", relation.name(), ", which may have several targets: ",
         "register it as exclusive, or read them through relation<", relation.name(), ">()"});
}

bool is_hidden(const ComponentColumn& column, std::size_t row) noexcept {
  const SparseIntSet& hidden = column.hidden().rows();
  return !hidden.empty() && hidden.contains(column.indices().id_at(row));
}

}  // namespace

/// Where long climbs have led, so that asking for each member of a chain takes linear time.
struct Plan::Climbs : boost::unordered_flat_map<std::tuple<const void*, const void*, std::uint32_t>,
                                                std::uint32_t> {};

Plan::Plan(const World& world, std::span<const Term> terms) : world_(&world), terms_(terms) {
  for (const Term& term : terms) {
    if (term.is_group()) {
      sources_.push_back({&no_entities()});
    } else {
      sources_.push_back(term.via != nullptr ? resolve_far(term) : resolve(term));
    }
  }
  skip_unless_named(type_key<Disabled>);
  skip_unless_named(type_key<Prefab>);
  require(0);
}

std::uint32_t Plan::row_of(const Source& source, std::uint32_t id) const noexcept {
  if (source.via != nullptr) [[unlikely]]
    return row_above(source, id);
  return row_read_by(source, id);
}

std::uint32_t Plan::row_above(const Source& source, std::uint32_t id) const noexcept {
  constexpr std::size_t short_climb = 16;
  const auto key_of = [&source](std::uint32_t at) {
    return Climbs::key_type(source.rows, source.via, at);
  };
  std::uint32_t row = no_row;
  std::size_t steps = 0;
  // The links may form a ring.
  for (std::uint32_t at = id; row == no_row && steps < source.via->size(); ++steps) {
    if (const auto known = climbs_ ? climbs_->find(key_of(at)) : Climbs::iterator();
        climbs_ && source.climbs && known != climbs_->end()) {
      row = known->second;
      break;
    }
    at = source.via->sole_target(at);
    if (at == Entity::null_index) break;
    row = row_read_by(source, at);
    if (!source.climbs) break;
  }
  if (steps <= short_climb) return row;
  FirstError().attempt([&] {
    if (!climbs_) climbs_ = std::make_shared<Climbs>();
    for (; steps != 0; --steps, id = source.via->sole_target(id)) climbs_->emplace(key_of(id), row);
  });
  return row;
}

inline std::uint32_t Plan::row_read_by(const Source& source, std::uint32_t id) const noexcept {
  if (source.hidden != nullptr && source.hidden->contains(id)) return no_row;
  std::size_t row = source.rows->row_of(id);
  if (row == SparseIntSet::npos && source.inherits != nullptr) {
    row = inherited_->row_of(*source.inherits, id);
    if (row != SparseIntSet::npos && is_hidden(*source.inherits, row)) return no_row;
  }
  return static_cast<std::uint32_t>(row);
}

void Plan::rows_of(const Source& source, std::span<const std::uint32_t> ids,
                   std::uint32_t* rows) const noexcept {
  if (source.via != nullptr) [[unlikely]] {
    for (const std::uint32_t id : ids) *rows++ = row_above(source, id);
    return;
  }
  source.rows->rows_of(ids, rows);
  if (source.inherits != nullptr) inherited_->fill_rows(*source.inherits, ids, rows);
  if (source.inherits != nullptr && !source.inherits->hidden().rows().empty()) {
    for (std::uint32_t& row : std::span(rows, ids.size())) {
      if (row != no_row && is_hidden(*source.inherits, row)) row = no_row;
    }
  }
  for (std::size_t at = 0; source.hidden != nullptr && at < ids.size(); ++at) {
    if (source.hidden->contains(ids[at])) rows[at] = no_row;
  }
}

bool Plan::meets_conditions(std::uint32_t id) const noexcept {
  const auto has = [&](const Source& source) { return row_of(source, id) != no_row; };
  return std::ranges::all_of(conditions_, [&](const Condition& condition) {
    return holds(condition.term, has) == condition.wanted;
  });
}

bool Plan::meets_conditions(FunctionRef<bool(const Source&)> has) const {
  return std::ranges::all_of(conditions_, [&](const Condition& condition) {
    return holds(condition.term, has) == condition.wanted;
  });
}

Plan::Source Plan::resolve(const Term& term) {
  const Column* column = column_of(*world_, term);
  if (column == nullptr) return {&no_entities()};
  Source source{.rows = &column->indices(), .column = column};
  consulted_.push_back(source.rows);

  const ComponentColumn* component = column->as_component();
  if (term.reach == Term::Reach::link) check_exclusive(*column);
  if (component == nullptr) return source;
  if (!component->hidden().rows().empty()) {
    source.hidden = consulted_.push_back(&component->hidden().rows());
  }
  if (term.writable || column->policy().inheritance != Inherit::shared) return source;
  if (const Column* bases = find_relation<InstanceOf>(*world_)) {
    instances_ = consulted_.push_back(&bases->indices());
    if (instances_->empty()) return source;
    source.inherits = component;
    inherited_.emplace(*world_);
  }
  return source;
}

Plan::Source Plan::resolve_far(const Term& term) {
  const Column* relation = world_->types.find(*term.via);
  if (relation == nullptr) return {&no_entities()};
  check_exclusive(*relation);
  Source source = resolve(term);
  if (source.column == nullptr) return source;
  source.via = followed_.push_back(&relation->as_relation()->links());
  source.climbs = term.reach == Term::Reach::ancestor;
  return source;
}

void Plan::skip_unless_named(const TypeKey& tag) {
  const Column* column = world_->types.find(tag);
  if (column == nullptr) return;
  const SparseIntSet* holders = &column->indices();
  const auto names_it = [holders](const Source& source) {
    return source.rows == holders && source.via == nullptr;
  };
  if (std::ranges::any_of(sources_, names_it)) return;
  consulted_.push_back(holders);
  if (!holders->empty()) excluded_.push_back(holders);
}

void Plan::require(std::size_t term) {
  const Term::Kind kind = terms_[term].kind;
  if (kind == Term::Kind::all) {
    for_each_member(terms_, term, [this](std::size_t member) { require(member); });
  } else if (kind == Term::Kind::none) {
    for_each_member(terms_, term, [this](std::size_t member) { exclude(member); });
  } else if (kind == Term::Kind::any) {
    conditions_.push_back({term, true});
  } else {
    Probe probe{.source = sources_[term],
                .lane = terms_[term].is_lane() ? lanes_++ : Probe::no_lane,
                .required = kind != Term::Kind::optional};
    // As an exclusion it leaves the source plain, and so open to runs.
    if (probe.required && probe.source.hidden != nullptr && probe.source.via == nullptr) {
      excluded_.push_back(std::exchange(probe.source.hidden, nullptr));
    }
    probes_.push_back(probe);
  }
}

void Plan::exclude(std::size_t term) {
  const Source& source = sources_[term];
  if (terms_[term].is_group() || !source.is_plain()) {
    conditions_.push_back({term, false});
  } else if (!source.rows->empty()) {
    excluded_.push_back(source.rows);
  }
}

template <class Has>
bool Plan::holds(std::size_t term, const Has& has) const {
  const Term& node = terms_[term];
  if (!node.is_group()) return has(sources_[term]);
  // One member decides: in `all` one that fails, in the others one that holds.
  const bool decisive = node.kind != Term::Kind::all;
  for (std::size_t at = term + 1; at < term + node.span; at += terms_[at].span) {
    if (holds(at, has) == decisive) return node.kind == Term::Kind::any;
  }
  return node.kind != Term::Kind::any;
}

std::optional<Plan::Cover> Plan::cover_by_heirs(const Cover& rival) const {
  Cover least = cover(0, rival.size);
  if (least.everything || least.size >= rival.size / (rival.is_one_set() ? 4 : 1))
    return std::nullopt;
  inherited_->sort(least.heirs);
  return least;
}

Plan::Cover Plan::cover(std::size_t term, std::optional<std::size_t> rival) const {
  const Term::Kind kind = terms_[term].kind;
  Cover result;
  const auto include = [&result](const SparseIntSet* set) {
    result.sets.push_back(set);
    result.size += set->size();
  };

  if (sources_[term].via != nullptr && kind != Term::Kind::optional) {
    include(&sources_[term].via->sources());
  } else if (kind == Term::Kind::fetch || kind == Term::Kind::has) {
    include(sources_[term].rows);
    const ComponentColumn* column = sources_[term].inherits;
    if (column == nullptr) return result;
    if (auto few = rival ? inherited_->few_heirs(*column, *rival) : std::nullopt) {
      result.size += few->size();
      result.heirs = std::move(*few);
    } else {
      include(instances_);
    }
  } else if (kind == Term::Kind::any) {
    for_each_member(terms_, term, [&](std::size_t member) {
      const Cover part = cover(member, rival);
      result.everything |= part.everything;
      std::ranges::for_each(part.sets, include);
      result.heirs.insert(result.heirs.end(), part.heirs.begin(), part.heirs.end());
      result.size += part.heirs.size();
    });
  } else {
    result.everything = true;
    if (kind != Term::Kind::all) return result;
    for_each_member(terms_, term, [&](std::size_t member) {
      Cover part = cover(member, rival);
      if (!part.everything && (result.everything || part.cost() < result.cost())) {
        result = std::move(part);
      }
    });
  }
  return result;
}

}  // namespace tarn::detail
