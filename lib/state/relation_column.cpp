#include <tarn/core/error.hpp>
#include <tarn/core/undo.hpp>
#include <tarn/state/relation_column.hpp>

namespace tarn::detail {

RelationColumn::RelationColumn(const ValueOps& ops, Memory memory) noexcept
    : Column(Kind::relation), links_(memory), ops_(&ops) {}

RelationColumn::~RelationColumn() = default;

const LinkTable& RelationColumn::tree_links() const {
  if (policy().exclusive && policy().acyclic) return links_;
  raise(ErrorCode::invalid_argument,
        {"cannot walk ", name(), " as a tree: it is not both exclusive and acyclic"});
}

Event RelationColumn::event(const EntityTable& entities, std::uint32_t link) const {
  return {.entity = entities.at(links_.source(link)),
          .value = value_at(link),
          .target = entities.at(links_.target(link))};
}

std::uint32_t RelationColumn::append(std::uint32_t from, std::uint32_t to, void* value) {
  const auto link = static_cast<std::uint32_t>(links_.size());
  note_arrival(from);
  note_arrival(to);
  links_.append(from, to);
  Undo undo([&] { links_.erase(link); });
  if (has_data) append_value(value);
  undo.dismiss();
  return link;
}

void RelationColumn::retarget(std::uint32_t link, std::uint32_t to, void* value,
                              FunctionRef<void()> before) {
  const auto spare = static_cast<std::uint32_t>(links_.size());
  note_arrival(to);
  append_value(value);
  Undo undo([&] { erase_value(spare); });
  links_.make_room_for_target(to);
  before();
  links_.retarget(link, to);
  erase_value(link);
  undo.dismiss();
}

void RelationColumn::erase_link(std::uint32_t link) {
  if (has_data) erase_value(link);
  links_.erase(link);
}

BuiltinLink builtin_link(const TypeKey* key) noexcept {
  if (key != nullptr && same_type(*key, relation_key<ChildOf>)) return BuiltinLink::child_of;
  const bool is_base = key != nullptr && same_type(*key, relation_key<InstanceOf>);
  return is_base ? BuiltinLink::instance_of : BuiltinLink::none;
}

void RelationColumn::adopt_policy() noexcept {
  builtin = builtin_link(recipe.key);
  links_.set_exclusive(policy().exclusive);
  set_indices(links_.sources(), sizeof(*this));
}

void RelationColumn::erase_rows(Entity entity) {
  const auto erase_all = [&](End end) {
    for (auto left = links_.chain(end, entity.index()); left.size != 0;) {
      erase_link(left.first);
      left = left.size == 1 ? LinkChains::Chain{} : links_.chain(end, entity.index());
    }
  };
  erase_all(End::source);
  erase_all(End::target);
}

void RelationColumn::validate() const { links_.validate(name()); }

}  // namespace tarn::detail
