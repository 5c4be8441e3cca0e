// A table with a row for each entity and a column for each type. docs/export.md gives the columns.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <tarn/core/entity.hpp>
#include <tarn/export/arrow_stream.hpp>
#include <tarn/fwd.hpp>
#include <tarn/query/query.hpp>

namespace tarn {

struct ExportOptions {
  /// A batch ends at this many rows, or with the row that takes it to about this many bytes.
  std::size_t batch_rows = std::size_t{1} << 16U;
  std::size_t batch_bytes = std::size_t{64} << 20U;
  /// Copy each batch only when it is read, rather than all at once. That saves memory, but the
  /// ledger must then stay as it is until the last batch has been read.
  bool borrow = false;
};

/// These entities, which must be alive, with these components and relations. A value counts even if
/// it is inherited or disabled.
[[nodiscard]] ArrowStream to_arrow(const Ledger& ledger, std::vector<Entity> entities,
                                   std::span<const ComponentId> types,
                                   const ExportOptions& options = {});
/// The same with every component and relation that the ledger has.
[[nodiscard]] ArrowStream to_arrow(const Ledger& ledger, std::vector<Entity> entities,
                                   const ExportOptions& options = {});

namespace detail::table {

/// What a query passed to its body for one term: a value or a link, or nothing.
struct Cell {
  const void* value = nullptr;
  Entity target{};
};

template <class Lane>
[[nodiscard]] Cell cell_of(typename Lane::Argument argument) noexcept {
  if constexpr (is_link_term<typename Lane::Value>) {
    return {argument.value, argument.target};
  } else if constexpr (Lane::optional) {
    return {argument};
  } else {
    return {std::addressof(argument)};
  }
}

/// `cells` has, for each entity in turn, one for each of the `terms` that passes an argument.
[[nodiscard]] ArrowStream matches_to_arrow(const World& world, std::span<const Term> terms,
                                           std::vector<Entity> entities, std::vector<Cell> cells,
                                           const ExportOptions& options);

}  // namespace detail::table

/// The matches in the order of `each`, with a column for each argument that its body would get.
template <class Owner, class... Terms>
[[nodiscard]] ArrowStream to_arrow(BasicQuery<Owner, Terms...> query,
                                   const ExportOptions& options = {}) {
  std::vector<Entity> entities;
  std::vector<detail::table::Cell> cells;
  [&]<class... Lanes>(detail::TypeList<Lanes...>) {
    query.each([&](Entity entity, typename Lanes::Argument... arguments) {
      entities.push_back(entity);
      (cells.push_back(detail::table::cell_of<Lanes>(arguments)), ...);
    });
  }(detail::LanesOf<Terms...>{});
  return detail::table::matches_to_arrow(*detail::QueryAccess::selection(query).world,
                                         detail::flat_terms<Terms...>, std::move(entities),
                                         std::move(cells), options);
}

}  // namespace tarn
