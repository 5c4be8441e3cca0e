// A patch as a list, and as text.
#include <algorithm>
#include <ostream>
#include <sstream>
#include <tuple>

#include <tarn/changes/patch.hpp>
#include <tarn/changes/patch_data.hpp>
#include <tarn/reflect/descriptions.hpp>

#include "sort_stably.hpp"

namespace tarn {
namespace detail::changes {
namespace {

using Listed = Patch::Change;
using Subject = Listed::Subject;
using Action = Listed::Action;

std::string text_of(Hiding hiding) {
  if (hiding == shown || hiding == hidden_for_good) return hiding == shown ? "enabled" : "disabled";
  std::ostringstream text;
  text << "disabled for " << hiding << " s";
  return text.str();
}

std::string note_on(const PoolChange& pool) {
  const PoolState was = pool.before.state;
  const PoolState is = pool.after.state;
  if (was == is) return {};
  if (was == PoolState::pinned || is == PoolState::pinned)
    return is == PoolState::pinned ? "pinned" : "unpinned";
  if (!pool.before.exists() || !pool.after.exists() || pool.edited) return {};
  return is == PoolState::interned ? "interned" : "no longer interned";
}

std::string note_on(const TypeChanges& changes, const Group& group, std::size_t at) {
  if (&group != &changes.changed) return {};
  if (!group.after.places.empty())
    return group.after.places[at].later[0] != LinkPlace::unmoved ? "in another order" : "";
  if (group.after.pools.empty()) return {};
  const PoolChange& pool = changes.pools[group.after.pools[at]];
  const bool is_known = pool.before.exists() && pool.before.member;
  const Entity member = is_known ? pool.before.member : pool.after.member;
  if (member != group.entities[at]) return "in the pool of " + to_string(member);
  return "in another pool";
}

void list_type(std::vector<Listed>& all, const TypeChanges& changes) {
  const PatchType& type = *changes.type;
  const auto add = [&](Subject subject, Action action, Entity entity, std::string note) -> Listed& {
    return all.emplace_back(Listed{.subject = subject,
                                   .action = action,
                                   .entity = entity,
                                   .type = type.recipe.name,
                                   .description = type.described,
                                   .note = std::move(note)});
  };
  const auto note_if_equal = [&type](Listed& one) {
    if (one.note.empty() && one.before != nullptr && one.after != nullptr &&
        type.same(one.before, one.after))
      one.note = "an entity that it names is back";
  };
  constexpr std::array by_role{Subject::value, Subject::link, Subject::resource};
  for (const auto& [group, action] :
       {std::pair(&changes.removed, Action::removed), std::pair(&changes.changed, Action::changed),
        std::pair(&changes.added, Action::added)}) {
    for (std::size_t at = 0; at < group->size(); ++at) {
      Listed& one = add(by_role[static_cast<std::size_t>(type.role)], action, group->entities[at],
                        note_on(changes, *group, at));
      one.target = group->target(at);
      one.before = changes.value_before(*group, at);
      one.after = changes.value_after(*group, at);
      note_if_equal(one);
    }
  }
  for (const PoolChange& pool : changes.pools) {
    std::string note = note_on(pool);
    if (!pool.edited && note.empty()) continue;
    Action action = pool.before.exists() ? Action::changed : Action::added;
    if (!pool.after.exists()) action = Action::removed;
    Listed& one =
        add(Subject::pool, action, pool.after.exists() ? pool.after.member : pool.before.member,
            std::move(note));
    one.before = changes.value_before(pool);
    one.after = changes.value_after(pool);
    note_if_equal(one);
  }
  for (const Enabling& one : changes.enabling) {
    add(Subject::enabling, Action::changed, one.entity,
        (changes.marks ? "" : text_of(one.before) + " -> ") + text_of(one.after));
  }
}

void list_fields(std::vector<Listed::Field>& fields, const std::string& path, const Type& type,
                 const void* a, const void* b) {
  if (type.equal(a, b)) return;
  if (type.kind() == Kind::structure) {
    for (const Field& field : type.fields())
      list_fields(fields, path + '.' + field.name, *field.type, field.in(a), field.in(b));
  } else if (is_sequence(type.kind()) && type.count(a) == type.count(b)) {
    for (std::size_t at = 0; at < type.count(a); ++at) {
      const Field element{.name = {}, .offset = at * type.element().size()};
      list_fields(fields,
                  type.kind() == Kind::optional ? path : path + '[' + std::to_string(at) + ']',
                  type.element(), element.in(type.data(a)), element.in(type.data(b)));
    }
  } else {
    fields.push_back({path, type.to_text(a), type.to_text(b)});
  }
}

std::string details_of(const Listed& change) {
  std::string text;
  const char* separator = ": ";
  for (const auto& [path, before, after] : change.fields()) {
    text.append(std::exchange(separator, ", ")).append(path, path.starts_with('.') ? 1 : 0);
    text.append(path.empty() ? "" : " ").append(before).append(" -> ").append(after);
  }
  const void* value = change.action == Action::removed ? change.before : change.after;
  const bool has_both = change.before != nullptr && change.after != nullptr;
  if (has_both || change.description == nullptr || value == nullptr) return text;
  text = change.description->to_text(value);
  return text.empty() ? text : " = " + text;
}

}  // namespace
}  // namespace detail::changes

std::vector<Patch::Change::Field> Patch::Change::fields() const {
  std::vector<Field> found;
  if (description != nullptr && before != nullptr && after != nullptr)
    detail::changes::list_fields(found, {}, *description, before, after);
  return found;
}

std::vector<Patch::Change> Patch::changes() const {
  std::vector<Change> all;
  for (const Entity entity : data().destroyed)
    all.push_back({.action = Change::Action::removed, .entity = entity});
  for (const Entity entity : data().created) all.push_back({.entity = entity});
  for (const auto& changes : data().types) detail::changes::list_type(all, changes);
  for (Change& change : all) change.owner = data_;
  detail::changes::sort_stably(all, [](const Change& one) {
    return std::tuple(one.entity, one.type, one.subject, one.action != Change::Action::removed,
                      one.target);
  });
  return all;
}

std::ostream& operator<<(std::ostream& out, const Patch::Change& change) {
  using Subject = Patch::Change::Subject;
  std::string text{"+~-"[static_cast<std::size_t>(change.action)], ' '};
  if (change.subject == Subject::resource) {
    text += "resource";
  } else if (change.subject == Subject::pool) {
    text += change.entity ? "the pool of " + to_string(change.entity) : "an unused pool of";
  } else {
    text += to_string(change.entity);
  }
  if (!change.type.empty()) text.append(" ").append(change.type);
  if (change.target) text += " -> " + to_string(change.target);
  text += detail::changes::details_of(change);
  if (!change.note.empty()) text += " (" + change.note + ')';
  return out << text;
}

std::ostream& operator<<(std::ostream& out, const Patch& patch) {
  for (const Patch::Change& change : patch.changes()) out << change << '\n';
  return out;
}

}  // namespace tarn
