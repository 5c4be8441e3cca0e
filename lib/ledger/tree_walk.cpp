#include <tarn/ledger/links.hpp>

namespace tarn::detail {
namespace {

/// `walk_down`, which also ends once `visit` has set `flow` to `stop`.
void walk_until(const LinkTable& links, std::uint32_t root, const auto& visit, const Flow& flow) {
  const auto first_child = [&links](std::uint32_t parent) {
    return links.chain(End::target, parent).first;
  };
  for (std::uint32_t link = first_child(root); link != no_link && flow != Flow::stop;) {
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

}  // namespace

void walk_down(const LinkTable& links, std::uint32_t root, TreeVisitor visit) {
  walk_until(links, root, visit, Flow::next);
}

void walk(const World& world, const RelationColumn& relation, Entity root,
          LoopBody<Entity, Entity> visit) {
  if (!relation.policy().exclusive || !relation.policy().acyclic) {
    raise(ErrorCode::invalid_argument,
          {"cannot walk ", relation.name(), " as a tree: it is not both exclusive and acyclic"});
  }
  const LinkTable& links = relation.links();
  Flow flow = Flow::next;
  const auto enter = [&, version = links.version()](std::uint32_t child, std::uint32_t parent) {
    flow = visit(world.entities.at(child), world.entities.at(parent));
    if (links.version() != version) {
      raise(ErrorCode::invalidated, {relation.name(), " changed under a const ledger's walk"});
    }
    return true;
  };
  if (root) return walk_until(links, root.index(), enter, flow);
  for (std::size_t row = 0; row < links.targets().size() && flow != Flow::stop; ++row) {
    const std::uint32_t top = links.targets()[row];
    if (!links.sources().contains(top)) walk_until(links, top, enter, flow);
  }
}

}  // namespace tarn::detail
