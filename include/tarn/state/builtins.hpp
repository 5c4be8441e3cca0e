// The tags and relations that every Ledger understands. They cost nothing until they are used.
#pragma once

namespace tarn {

/// Queries skip an entity with this tag, unless a term names it.
struct Disabled {};
using Inactive = Disabled;

/// Marks a template and its `ChildOf` descendants. Queries skip them, unless a term names the tag.
struct Prefab {};

/// Links a child to its parent: exclusive, acyclic, and children die with their parent.
struct ChildOf {};

/// Links an instance to its base: exclusive and acyclic. `set_base` and `instantiate` make these.
struct InstanceOf {};

/// `disable_tree` gives the first to its root, and the second to each descendant that it disables.
struct DisabledTreeRoot {};
struct DisabledWithTree {};

}  // namespace tarn
