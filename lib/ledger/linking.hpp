// The steps of making and breaking a link between live entities, inside `now_or_later`.
#pragma once

#include <span>

#include <tarn/ledger/links.hpp>

namespace tarn::detail {

/// A link's value, which is moved from. It may be null, or a default one, unless it `is_set`.
struct LinkValue {
  void* address = nullptr;
  bool is_set = address != nullptr;
};

/// The link and its hooks, but not what a built-in relation implies. It throws if it makes no
/// link; what listeners throw goes to `errors`.
void put_link(World& world, RelationColumn& relation, Entity from, Entity to, LinkValue value,
              When when, FirstError& errors);
/// The same from each of some distinct entities, in bulk if they have nothing yet.
void link_new(World& world, RelationColumn& relation, std::span<const Entity> sources, Entity to,
              When when);
bool unlink(World& world, RelationColumn& relation, Entity from, Entity to, When when,
            FirstError& errors);

/// For a pair that will have no link by then. Its command calls `apply_link`.
void queue_link(World& world, RelationColumn& relation, Entity from, Entity to, void* value);
void apply_link(World& world, RelationColumn& relation, Entity from, Entity to, LinkValue value);
/// Says that the last command removes this link.
void note_unlink(World& world, RelationColumn& relation, Entity from, Entity to) noexcept;

}  // namespace tarn::detail
