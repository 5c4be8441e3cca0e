#include <tarn/ledger/links.hpp>

namespace tarn::detail {

void walk_down(const LinkTable& links, std::uint32_t root, TreeVisitor visit) {
  const auto first_child = [&links](std::uint32_t parent) {
    return links.chain(End::target, parent).first;
  };
  for (std::uint32_t link = first_child(root); link != no_link;) {
    const std::uint32_t child = links.source(link);
    if (visit(child, links.target(link)) && first_child(child) != no_link) {
      link = first_child(child);
      continue;
    }
    // Climb out of every list that this finishes.
    while (links.next(End::target, link) == first_child(links.target(link))) {
      if (links.target(link) == root) return;
      link = links.chain(End::source, links.target(link)).first;
    }
    link = links.next(End::target, link);
  }
}

void walk(const World& world, const RelationColumn& relation, Entity root,
          FunctionRef<void(Entity, Entity)> visit) {
  if (!relation.policy().exclusive || !relation.policy().acyclic) {
    raise(ErrorCode::invalid_argument,
          {"cannot walk ", relation.name(), " as a tree: it is not both exclusive and acyclic"});
  }
  const LinkTable& links = relation.links();
  const auto step = [&, version = links.version()](std::uint32_t child, std::uint32_t parent) {
    visit(world.entities.at(child), world.entities.at(parent));
    if (links.version() != version) {
      raise(ErrorCode::invalidated, {relation.name(), " changed under a const ledger's walk"});
    }
    return true;
  };
  if (root) return walk_down(links, root.index(), step);
  for (std::size_t row = 0; row < links.targets().size(); ++row) {
    const std::uint32_t top = links.targets()[row];
    if (!links.sources().contains(top)) walk_down(links, top, step);
  }
}

}  // namespace tarn::detail
