// Links that wait in the queue, and the look-ups that see them.
//
// A note finds the waiting link of a pair, which hides any stored or earlier one. Each entity also
// has a list of those that end there, in the order of their commands.
#include <array>

#include "linking.hpp"

namespace tarn::detail {
namespace {

struct WaitingLink {
  Entity from;
  Entity to;
  void* value;
  std::array<WaitingLink*, 2> next{};  // by `End`
};

struct WaitingLinks {
  WaitingLink* first = nullptr;
  WaitingLink* last = nullptr;
  std::size_t size = 0;
  std::uint64_t deaths = 0;  // of the entity table, when the list began
};

NoteKey about_pair(Topic topic, const RelationColumn& relation, Entity from, Entity to) noexcept {
  if (topic == Topic::link && relation.policy().exclusive) to = {};
  return {topic, relation.id(), (std::uint64_t{from.index()} << 32U) | to.index()};
}

NoteKey about_end(const RelationColumn& relation, End end, Entity entity) noexcept {
  return about(end == End::source ? Topic::targets : Topic::sources, relation, entity);
}

WaitingLinks* list_at(const World& world, const RelationColumn& relation, End end,
                      Entity entity) noexcept {
  return static_cast<WaitingLinks*>(world.queue.find(about_end(relation, end, entity)).data);
}

/// The note of the waiting link from `from` that would hide one to `to`.
Note waiting_link(const World& world, const RelationColumn& relation, Entity from,
                  Entity to) noexcept {
  if (!relation.waits()) return {};
  const Note note = world.queue.find(about_pair(Topic::link, relation, from, to));
  const auto* link = static_cast<const WaitingLink*>(note.data);
  return note && link->from == from && world.entities.alive(link->to) ? note : Note{};
}

/// Whether a link, `made` by that command or 0 if it is stored, is due to go.
bool is_due_to_go(const World& world, const RelationColumn& relation, Entity from, Entity to,
                  std::uint64_t made) noexcept {
  return world.queue.find(about_pair(Topic::unlink, relation, from, to)).command > made ||
         (made == 0 &&
          world.queue.under_way(Change::Kind::removal, from, &relation, to) != nullptr);
}

/// The command of a waiting link, which is the first of both its lists by then.
class LinkCommand {
 public:
  LinkCommand(RelationColumn& relation, WaitingLink& link, std::array<WaitingLinks*, 2> lists,
              ValueBox value, bool is_set) noexcept
      : relation_(&relation),
        link_(&link),
        lists_(lists),
        value_(std::move(value)),
        is_set_(is_set) {}
  LinkCommand(LinkCommand&&) noexcept = default;
  LinkCommand& operator=(LinkCommand&&) = delete;
  ~LinkCommand() {
    if (value_.get() != nullptr) leave_lists();
  }

  void operator()(World& world) {
    leave_lists();
    if (world.entities.alive(link_->to))
      apply_link(world, *relation_, link_->from, link_->to, {value_.get(), is_set_});
  }

 private:
  void leave_lists() noexcept {
    for (std::size_t end = 0; end < 2; ++end) {
      if (lists_[end]->first != link_) continue;
      lists_[end]->first = link_->next[end];
      --lists_[end]->size;
    }
  }

  RelationColumn* relation_;
  WaitingLink* link_;
  std::array<WaitingLinks*, 2> lists_;
  ValueBox value_;
  bool is_set_;
};

}  // namespace

void queue_link(World& world, RelationColumn& relation, Entity from, Entity to, void* value) {
  CommandQueue& queue = world.queue;
  const ValueOps& ops = relation.ops();
  void* place = queue.buffer().allocate(ops);
  WaitingLink& link = queue.buffer().keep(WaitingLink{from, to, place});
  const std::array ends{from, to};
  std::array<WaitingLinks*, 2> lists{};
  for (std::size_t end = 0; end < 2; ++end) {
    // An exclusive link takes the place of all that its source had.
    if (end != 0 || !relation.policy().exclusive)
      lists[end] = list_at(world, relation, End(end), ends[end]);
    if (lists[end] == nullptr)
      lists[end] = &queue.buffer().keep(WaitingLinks{.deaths = world.entities.deaths()});
  }
  const bool replaces = relation.policy().exclusive
                            ? !!first_linked(world, &relation, End::source, from)
                            : link_value(world, &relation, from, to) != nullptr;
  queue.push(from, 3,
             LinkCommand(relation, link, lists,
                         value != nullptr ? ValueBox::moved_from(ops, value, place)
                                          : ValueBox(ops, nullptr, place),
                         value != nullptr));
  queue.involve(relation);
  relation.replaces_links |= replaces;
  queue.note(about_pair(Topic::link, relation, from, to), &link);
  for (std::size_t end = 0; end < 2; ++end) {
    WaitingLinks& list = *lists[end];
    (list.size++ == 0 ? list.first : list.last->next[end]) = &link;
    list.last = &link;
    queue.note(about_end(relation, End(end), ends[end]), &list);
    relation.note_arrival(ends[end].index());
  }
}

void note_unlink(World& world, RelationColumn& relation, Entity from, Entity to) noexcept {
  world.queue.involve(relation);
  world.queue.note(about_pair(Topic::unlink, relation, from, to));
}

std::uint32_t find_link(const World& world, const RelationColumn* relation, Entity from,
                        Entity to) noexcept {
  if (relation == nullptr || !world.entities.alive(from) || !world.entities.alive(to)) {
    return no_link;
  }
  return relation->links().find(from.index(), to.index());
}

void* link_value(const World& world, const RelationColumn* relation, Entity from, Entity to,
                 View view) noexcept {
  if (relation == nullptr || !world.entities.alive(from)) return nullptr;
  const Note note = view != View::stored ? waiting_link(world, *relation, from, to) : Note{};
  if (view == View::final && is_due_to_go(world, *relation, from, to, note.command)) return nullptr;
  if (const auto* link = static_cast<const WaitingLink*>(note.data)) {
    return link->to == to ? link->value : nullptr;
  }
  const std::uint32_t link = find_link(world, relation, from, to);
  return link != no_link ? relation->value_at(link) : nullptr;
}

void for_each_linked(const World& world, const RelationColumn* relation, End end, Entity entity,
                     View view, FunctionRef<Flow(Entity)> visit) {
  if (relation == nullptr || !world.entities.alive(entity)) return;
  const auto stops_at = [&](Entity other, const WaitingLink* waiting) {
    if (view == View::stored) return visit(other) == Flow::stop;
    const auto [from, to] =
        end == End::source ? std::pair(entity, other) : std::pair(other, entity);
    const Note note = waiting_link(world, *relation, from, to);
    if (note.data != waiting || !world.entities.alive(other)) return false;
    if (view == View::final &&
        (is_due_to_go(world, *relation, from, to, note.command) || is_doomed(world, other)))
      return false;
    return visit(other) == Flow::stop;
  };
  const LinkTable& links = relation->links();
  for (auto [link, left] = links.chain(end, entity.index()); left != 0;
       --left, link = links.next(end, link)) {
    if (stops_at(world.entities.at(links.opposite(end, link)), nullptr)) return;
  }
  const WaitingLinks* list =
      view != View::stored && relation->waits() ? list_at(world, *relation, end, entity) : nullptr;
  const WaitingLink* link = list != nullptr ? list->first : nullptr;
  for (; link != nullptr; link = link->next[static_cast<std::size_t>(end)]) {
    if (stops_at(end == End::source ? link->to : link->from, link)) return;
  }
}

Entity first_linked(const World& world, const RelationColumn* relation, End end, Entity entity,
                    View view) noexcept {
  Entity first;
  for_each_linked(world, relation, end, entity, view,
                  [&](Entity other) { return first = other, Flow::stop; });
  return first;
}

std::size_t count_linked(const World& world, const RelationColumn& relation, End end,
                         Entity entity) noexcept {
  if (!world.entities.alive(entity)) return 0;
  const WaitingLinks* list = list_at(world, relation, end, entity);
  if (!relation.replaces_links && (list == nullptr || list->deaths == world.entities.deaths())) {
    return relation.links().chain(end, entity.index()).size + (list != nullptr ? list->size : 0);
  }
  std::size_t count = 0;
  for_each_linked(world, &relation, end, entity, View::readable,
                  [&](Entity) { return ++count, Flow::next; });
  return count;
}

}  // namespace tarn::detail
