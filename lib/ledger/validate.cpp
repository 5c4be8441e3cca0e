#include <tarn/align/alignment.hpp>
#include <tarn/ledger/ledger.hpp>
#include <tarn/state/relation_column.hpp>

namespace tarn {
namespace {

using detail::ensure;

void validate_holders(const detail::World& world, const detail::Column& column,
                      const SparseIntSet& holders) {
  const detail::TypeMask bit = detail::TypeMask{1} << detail::bit_of(column.id());
  for (const std::uint32_t index : holders) {
    ensure(index < world.entities.extent() && world.entities.occupied(index), column.name(),
           "nothing is left on a dead entity");
    ensure((world.entities.masks().of(index) & bit) != 0, column.name(),
           "an entity's mask names each type that it has");
  }
}

void validate_hidden(const detail::ComponentColumn& column) {
  const detail::HiddenRows& hidden = column.hidden();
  ensure(hidden.rows().is_subset_of(column.indices()), column.name(),
         "only a component that exists is disabled");
  ensure(hidden.timed().is_subset_of(hidden.rows()), column.name(),
         "only a disabled component has a timer");
}

}  // namespace

void Ledger::validate() const {
  world_->entities.validate();
  detail::validate_alignment(*world_);
  for (const auto& column : world_->types.all()) {
    column->validate();
    validate_holders(*world_, *column, column->indices());
    if (const detail::RelationColumn* relation = column->as_relation()) {
      validate_holders(*world_, *column, relation->links().targets());
    } else {
      validate_hidden(*column->as_component());
    }
  }
}

}  // namespace tarn
