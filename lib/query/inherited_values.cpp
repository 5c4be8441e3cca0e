#include <algorithm>
#include <array>
#include <utility>

#include <boost/unordered/unordered_flat_map.hpp>

#include <tarn/core/first_error.hpp>
#include <tarn/query/inherited_values.hpp>
#include <tarn/query/matches.hpp>
#include <tarn/state/relation_column.hpp>

namespace tarn::detail {
namespace {

/// A chain of bases up to this long is walked each time.
constexpr int short_chain = 8;

/// Following and sorting a link costs about as much as walking this many entities of a set.
constexpr std::size_t link_cost = 16;

std::size_t links_worth(std::size_t rival) noexcept { return (rival / link_cost) + link_cost; }

}  // namespace

struct InheritedValues::Shortcuts {
  static std::uint64_t key(const Column& column, std::uint32_t id) noexcept {
    return (static_cast<std::uint64_t>(column.id()) << 32U) | id;
  }

  boost::unordered_flat_map<std::uint64_t, std::size_t> rows;
};

InheritedValues::InheritedValues(const World& world) noexcept {
  if (const RelationColumn* relation = find_relation<InstanceOf>(world))
    bases_ = &relation->links();
}

std::uint32_t InheritedValues::base_of(std::uint32_t id) const noexcept {
  return bases_->sole_target(id);
}

std::size_t InheritedValues::row_of(const ComponentColumn& column,
                                    std::uint32_t id) const noexcept {
  for (int depth = 0; depth < short_chain; ++depth) {
    id = base_of(id);
    if (id == Entity::null_index) return SparseIntSet::npos;
    const std::size_t row = column.indices().row_of(id);
    if (row != SparseIntSet::npos) return row;
  }
  return far_row_of(column, id);
}

void InheritedValues::fill_rows(const ComponentColumn& column, std::span<const std::uint32_t> ids,
                                std::uint32_t* rows) const noexcept {
  std::array<std::uint32_t, batch_size> bases;  // NOLINT(*-member-init): written before it is read
  bases_->sources().rows_of(ids, bases.data());
  for (std::uint32_t& link : std::span(bases).first(ids.size())) {
    link = link != no_link ? bases_->target(link) : Entity::null_index;
  }
  for (std::size_t at = 0; at < ids.size(); ++at) {
    if (rows[at] != no_row || bases[at] == Entity::null_index) continue;
    const std::size_t own = column.indices().row_of(bases[at]);
    rows[at] =
        static_cast<std::uint32_t>(own != SparseIntSet::npos ? own : row_of(column, bases[at]));
  }
}

std::size_t InheritedValues::far_row_of(const ComponentColumn& column,
                                        std::uint32_t id) const noexcept {
  std::size_t row = SparseIntSet::npos;
  std::uint32_t end = id;
  for (; end != Entity::null_index; end = base_of(end)) {
    row = column.indices().row_of(end);
    if (row != SparseIntSet::npos) break;
    if (!shortcuts_) continue;
    const auto known = shortcuts_->rows.find(Shortcuts::key(column, end));
    if (known == shortcuts_->rows.end()) continue;
    row = known->second;
    break;
  }
  // Without the memory for it, the next call is only slower.
  FirstError().attempt([&] {
    if (!shortcuts_) shortcuts_ = std::make_shared<Shortcuts>();
    for (; id != end; id = base_of(id)) shortcuts_->rows.emplace(Shortcuts::key(column, id), row);
  });
  return row;
}

std::optional<std::vector<std::uint32_t>> InheritedValues::few_heirs(
    const ComponentColumn& column, std::vector<std::uint32_t> holders, std::size_t rival) const {
  std::vector<std::uint32_t> heirs;
  std::size_t links_left = links_worth(rival);
  for (std::vector<std::uint32_t> open = std::move(holders); !open.empty();) {
    const std::uint32_t base = open.back();
    open.pop_back();
    const std::size_t instances = bases_->chain(End::target, base).size;
    if (instances > links_left) return std::nullopt;
    links_left -= instances;
    bases_->for_each(End::target, base, [&](std::uint32_t link) {
      const std::uint32_t instance = bases_->source(link);
      if (column.indices().contains(instance)) return;
      heirs.push_back(instance);
      open.push_back(instance);
    });
  }
  return heirs;
}

std::optional<std::vector<std::uint32_t>> InheritedValues::few_heirs(const ComponentColumn& column,
                                                                     std::size_t rival) const {
  const SparseIntSet* fewer = &column.indices();
  const SparseIntSet* more = &bases_->targets();
  if (fewer->size() > more->size()) std::swap(fewer, more);
  if (fewer->size() > links_worth(rival)) return std::nullopt;
  std::vector<std::uint32_t> holders;
  for (const std::uint32_t id : *fewer) {
    if (more->contains(id)) holders.push_back(id);
  }
  return few_heirs(column, std::move(holders), rival);
}

void InheritedValues::sort(std::vector<std::uint32_t>& instances) const {
  for (std::uint32_t& id : instances) id = bases_->chain(End::source, id).first;
  std::ranges::sort(instances);
  instances.erase(std::ranges::unique(instances).begin(), instances.end());
  for (std::uint32_t& link : instances) link = bases_->source(link);
}

}  // namespace tarn::detail
