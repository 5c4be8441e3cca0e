#include <tarn/core/error.hpp>
#include <tarn/core/undo.hpp>
#include <tarn/state/relation_column.hpp>

namespace tarn::detail {

RelationColumn::RelationColumn(const ValueOps& ops, Memory memory) noexcept
    : Column(Kind::relation), links_(memory), ops_(&ops) {}

RelationColumn::~RelationColumn() = default;

void RelationColumn::append(std::uint32_t from, std::uint32_t to, void* value) {
  links_.append(from, to);
  Undo undo([this] { links_.erase(static_cast<std::uint32_t>(links_.size() - 1)); });
  append_value(value);
  undo.dismiss();
}

void RelationColumn::erase_link(std::uint32_t link) {
  erase_value(link);
  links_.erase(link);
}

void RelationColumn::adopt_policy() noexcept {
  links_.set_exclusive(policy().exclusive);
  set_indices(links_.sources());
}

void RelationColumn::erase(Entity entity) {
  for (const End end : {End::source, End::target}) {
    for (std::uint32_t link = 0; (link = links_.chain(end, entity.index()).first) != no_link;) {
      erase_link(link);
    }
  }
}

void RelationColumn::validate() const { links_.validate(name()); }

std::size_t inherited_row(const World& world, const ComponentColumn& column,
                          std::uint32_t index) noexcept {
  const RelationColumn* bases = find_relation<InstanceOf>(world);
  if (bases == nullptr || column.policy().inheritance != Inherit::shared) return SparseIntSet::npos;
  const LinkTable& links = bases->links();
  for (std::uint32_t link = 0; (link = links.chain(End::source, index).first) != no_link;) {
    index = links.target(link);
    if (column.indices().contains(index)) return column.indices().row_of(index);
  }
  return SparseIntSet::npos;
}

}  // namespace tarn::detail
