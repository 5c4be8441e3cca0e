#include <tarn/ledger/links.hpp>

namespace tarn::detail {

void walk(const World& world, const RelationColumn& relation, Entity root,
          LoopBody<Entity, Entity> visit) {
  const LinkTable& links = relation.tree_links();
  Flow flow = Flow::next;
  const auto first_child = [&links](std::uint32_t parent) {
    return links.chain(End::target, parent).first;
  };
  const auto walk_below = [&, version = links.version()](std::uint32_t top) {
    for (std::uint32_t link = first_child(top); link != no_link && flow != Flow::stop;) {
      const std::uint32_t child = links.source(link);
      flow = visit(world.entities.at(child), world.entities.at(links.target(link)));
      if (links.version() != version) {
        raise(ErrorCode::invalidated, {relation.name(), " changed under a const ledger's walk"});
      }
      if (flow != Flow::skip && first_child(child) != no_link) {
        link = first_child(child);
        continue;
      }
      // Climb out of every list that this finishes.
      while (links.next(End::target, link) == first_child(links.target(link))) {
        if (links.target(link) == top) return;
        link = links.chain(End::source, links.target(link)).first;
      }
      link = links.next(End::target, link);
    }
  };
  if (root) return walk_below(root.index());
  for (std::size_t row = 0; row < links.targets().size() && flow != Flow::stop; ++row) {
    if (!links.sources().contains(links.targets()[row])) walk_below(links.targets()[row]);
  }
}

}  // namespace tarn::detail
