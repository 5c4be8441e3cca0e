// What a type is registered with.
#pragma once

#include <cstdint>
#include <string>

namespace tarn {

/// Names a component or relation type in one Ledger. Ids count up in the order of first use.
enum class ComponentId : std::uint32_t {};

/// What an instance gets from its base.
enum class Inherit : std::uint8_t {
  copy,    ///< its own value, once; a pooled value is shared
  shared,  ///< nothing: it reads through to the base
};

/// What happens to an entity when something that it depends on is deleted.
enum class Cleanup : std::uint8_t {
  remove,   ///< it loses the component or link
  destroy,  ///< it is destroyed
};

/// Who decides the order of a storage's rows.
enum class RowOrder : std::uint8_t {
  aligned,  ///< `end_frame` keeps entities with the same types side by side
  by_pool,  ///< the same, and side by side only with the members of their pool
  kept,     ///< the program: `end_frame` moves no row
};

struct ComponentOptions {
  std::string name{};  ///< for errors, printing and files; by default the C++ name
  Inherit inheritance = Inherit::copy;
  Cleanup on_delete = Cleanup::remove;  ///< for the holders, in `drop`
};

struct RelationOptions {
  std::string name{};
  Cleanup on_delete_target = Cleanup::remove;  ///< for the sources, when their target dies
  bool exclusive = false;                      ///< a new link replaces the source's old one
  bool acyclic = false;                        ///< a link that would close a cycle throws
  Cleanup on_delete = Cleanup::remove;         ///< for the sources, in `drop`
};

struct ListenerOptions {
  bool skip_disabled = false;  ///< stay silent about entities with the tag `Disabled`
};

}  // namespace tarn
