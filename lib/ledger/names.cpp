// Names and paths. In a path, a backslash goes before a `/`, a `#` or a backslash that is in a
// name.
#include <charconv>
#include <optional>
#include <ranges>
#include <utility>
#include <vector>

#include <tarn/ledger/entity_name.hpp>
#include <tarn/ledger/ledger.hpp>

namespace tarn {
namespace detail {
namespace {

struct PathPart {
  std::string text{};
  bool is_handle = false;
};

std::vector<PathPart> split_path(std::string_view path) {
  const auto refuse = [path](std::string_view cause) {
    raise(ErrorCode::invalid_argument, {"the path \"", path, "\" ", cause});
  };
  std::vector<PathPart> parts(1);
  for (std::size_t at = 0; at < path.size(); ++at) {
    PathPart& part = parts.back();
    if (path[at] == '/') {
      parts.emplace_back();
    } else if (path[at] == '#' && part.text.empty() && !part.is_handle) {
      part.is_handle = true;
    } else {
      if (path[at] == '\\') ++at;
      if (at == path.size()) refuse("ends in a lone backslash");
      part.text += path[at];
    }
  }
  if (std::ranges::any_of(parts, &std::string::empty, &PathPart::text)) refuse("has an empty part");
  return parts;
}

Entity parent_of(const World& world, Entity entity) noexcept {
  return first_linked(world, find_relation<ChildOf>(world), End::source, entity);
}

/// Calls `fn` with entities among which are all the children of that name, or for null the roots.
void for_each_namesake(const World& world, Entity parent, const std::string& name,
                       FunctionRef<void(Entity)> fn) {
  constexpr std::size_t few = 32;
  const auto* names = find_column<EntityName>(world);
  const RelationColumn* tree = find_relation<ChildOf>(world);
  if (names == nullptr || (parent && tree == nullptr)) return;
  if (parent && count_linked(world, *tree, End::target, parent) <= few) {
    return for_each_linked(world, tree, End::target, parent, View::readable,
                           [&](Entity child) { return fn(child), Flow::next; });
  }
  names->storage.table().for_each(name, [&](std::uint32_t id) { fn(world.entities.at(id)); });
  for_each_waiting(world, *names, KeysOf<EntityName>::hash(name), fn);
}

Entity child_by_handle(const World& world, Entity parent, std::string_view handle) {
  std::uint32_t index = Entity::null_index;
  std::from_chars(handle.data(), handle.data() + handle.size(), index);
  if (index >= world.entities.extent() || !world.entities.occupied(index)) return {};
  const Entity entity = world.entities.at(index);
  return to_string(entity) == handle && parent_of(world, entity) == parent ? entity : Entity{};
}

/// One that is due to die, or a prefab, gives way to one that is not.
Entity child_by_name(const World& world, Entity parent, const std::string& name) {
  const auto rank = [&world](Entity entity) {
    return std::pair(is_doomed(world, entity) || world.requests.is_doomed(entity),
                     has_tag<Prefab>(world, entity, View::readable));
  };
  Entity best;
  Entity rival;
  for_each_namesake(world, parent, name, [&](Entity entity) {
    if (entity == best || name_of(world, entity) != name || parent_of(world, entity) != parent)
      return;
    if (!best || rank(entity) < rank(best)) {
      best = entity;
      rival = {};
    } else if (rank(entity) == rank(best)) {
      rival = entity;
    }
  });
  if (!rival) return best;
  raise(ErrorCode::invalid_argument,
        {"\"", name, "\" names more than one ",
         parent ? "child of entity " + label_of(world, parent) : "root"});
}

Entity follow_path(const World& world, std::optional<Entity> from, std::string_view path) {
  const std::vector<PathPart> parts = split_path(path);
  if (from && !world.entities.alive(*from)) return {};
  Entity at = from.value_or(Entity{});
  for (const auto& [text, is_handle] : parts) {
    at = is_handle ? child_by_handle(world, at, text) : child_by_name(world, at, text);
    if (!at) break;
  }
  return at;
}

}  // namespace
}  // namespace detail

void Ledger::set_name(Entity entity, std::string name) {
  world_->entities.check_alive(entity, "name");
  name.empty() ? void(remove<EntityName>(entity)) : set(entity, EntityName{std::move(name)});
}

std::string Ledger::name(Entity entity) const {
  return std::string(detail::name_of(*world_, entity));
}

std::string Ledger::path(Entity entity) const {
  world_->entities.check_alive(entity, "path");
  std::vector<Entity> line;
  // A link that is due to go is still read, so for the moment the parents may form a ring.
  for (; entity && line.size() < size(); entity = detail::parent_of(*world_, entity))
    line.push_back(entity);
  std::string path;
  for (const Entity one : line | std::views::reverse) {
    if (!path.empty()) path += '/';
    const std::string_view own = detail::name_of(*world_, one);
    if (own.empty()) path.append("#").append(to_string(one));
    if (own.starts_with('#')) path += '\\';
    for (const char c : own) path.append(c == '/' || c == '\\' ? 1 : 0, '\\').push_back(c);
  }
  return path;
}

Entity Ledger::find_path(std::string_view path) const {
  return detail::follow_path(*world_, std::nullopt, path);
}

Entity Ledger::find_path(Entity from, std::string_view path) const {
  return detail::follow_path(*world_, from, path);
}

}  // namespace tarn
