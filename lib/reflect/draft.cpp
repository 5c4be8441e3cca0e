#include <algorithm>
#include <set>
#include <utility>

#include <tarn/core/error.hpp>
#include <tarn/reflect/draft.hpp>

#include "type_graph.hpp"

namespace tarn::detail {
namespace {

using Member = Draft::Member;

std::vector<ByteRange> accounted_for(const Draft& draft) {
  std::vector<ByteRange> ranges = draft.unsaved;
  for (const Member& member : draft.members)
    ranges.push_back({member.field.offset, std::max<std::size_t>(member.size, 1)});
  return ranges;
}

/// How many parts of a class the draft accounts for. The members of a base that is not listed count
/// as one.
std::size_t parts_listed(const Draft& draft, std::string_view name) {
  std::set<std::size_t> own;
  std::set<std::string_view> bases;
  for (const Member& member : draft.members) {
    if (member.size == 0) continue;
    if (member.owner == name) {
      own.insert(member.field.offset);
    } else if (member.listed_by == name &&
               std::ranges::count(draft.known, member.owner, &Draft::Known::name) == 0) {
      bases.insert(member.owner);
    }
  }
  return own.size() + bases.size();
}

/// The class, this or a base, that has a member which is neither a field nor marked; or nothing.
std::string_view find_omission(const Draft& draft, const TypeData& type) {
  if (draft.is_exact) return {};
  const std::vector<ByteRange> ranges = accounted_for(draft);
  for (const Draft::Known& one : draft.known) {
    if (one.parts > parts_listed(draft, one.name)) return one.name;
    for (std::size_t at = 0; at < one.in_use.size(); ++at) {
      const auto holds = [&](ByteRange range) {
        return one.offset + at - range.offset < range.size;
      };
      if (one.in_use[at] != 0 && std::ranges::none_of(ranges, holds)) return one.name;
    }
  }
  return has_gap(ranges, type.size, type.alignment) ? draft.name : std::string_view();
}

/// Without the members that are marked. A field that another of its name hides is called
/// `Base::name`.
void add_fields(const Draft& draft, Layout& layout) {
  const auto base_name = [&draft](const Member& member) {
    const auto shares_label = [&](const Member& other) {
      return other.owner != member.owner && label_of(other.owner) == label_of(member.owner);
    };
    return std::ranges::any_of(draft.members, shares_label) ? long_label_of(member.owner)
                                                            : label_of(member.owner);
  };
  for (const Member& member : draft.members) {
    const auto marks = [&member](const Member& other) {
      return other.field.type == nullptr && other.field.offset == member.field.offset &&
             other.size == member.size;
    };
    const auto hides = [&member](const Member& other) {
      return other.field.name == member.field.name && other.listed_by != member.listed_by &&
             other.depth <= member.depth;
    };
    if (std::ranges::any_of(draft.members, marks)) continue;
    layout.fields.push_back(member.field);
    layout.bases.push_back(member.depth != 0 ? base_name(member) : "");
    if (std::ranges::none_of(draft.members, hides)) continue;
    layout.fields.back().name.insert(0, std::exchange(layout.bases.back(), "") + "::");
  }
}

/// Files define each type by a name or by its parts, so one can contain itself only through a
/// struct.
void check_has_an_end(const Type& whole, const Type& part) {
  if (&part == &whole) {
    raise(ErrorCode::invalid_argument,
          {"cannot describe ", whole.name(),
           ": it is saved as a container of itself; give it a field for that instead"});
  }
  if (part.kind() == Kind::structure) return;
  for_each_part(internals(part), [&whole](const Type& inner) { check_has_an_end(whole, inner); });
}

}  // namespace

void Draft::add_base(Draft base, std::size_t offset) {
  if (base.stand_in != nullptr || base.evolution.version != 1) {
    raise(ErrorCode::invalid_argument,
          {"cannot describe ", name, ": its base ", base.name,
           " has a version or is saved as another type, so it must be a member instead"});
  }
  for (Member& member : base.members) {
    member.field.offset += offset;
    ++member.depth;
    members.push_back(std::move(member));
  }
  for (const ByteRange range : base.unsaved) unsaved.push_back({offset + range.offset, range.size});
  for (Rename& rename : base.evolution.renames) evolution.renames.push_back(std::move(rename));
  for (Known& one : base.known) {
    one.offset += offset;
    known.push_back(std::move(one));
  }
  has_marks |= base.has_marks;
  ++bases;
}

void Draft::add_known(std::size_t parts, std::size_t size, std::span<const unsigned char> in_use) {
  is_vouched_for |= parts != 0 && bases == 0;
  known.push_back({name, parts - std::min(parts, bases), {in_use.begin(), in_use.end()}});
  if (!others_not_saved) return;
  known.clear();
  unsaved.push_back({0, size});
  has_marks = true;
}

void Draft::define_struct(const Type& declared) {
  const TypeData& type = internals(declared);
  TypeData data;
  if (stand_in != nullptr) {
    check_has_an_end(declared, *stand_in);
    data = {.kind = Kind::stand_in,
            .name = type.name,
            .element = stand_in,
            .native = type.native,
            .convert = std::move(convert),
            .evolution = std::move(evolution)};
  } else {
    const std::string_view omits = find_omission(*this, type);
    // The members of a base that is not listed cannot be counted.
    const auto is_in_doubt = [](const Member& one) {
      return one.field.type == nullptr || one.owner != one.listed_by;
    };
    const bool is_all =
        is_vouched_for && omits.empty() && !has_marks && std::ranges::none_of(members, is_in_doubt);
    Layout layout{.size = type.size,
                  .alignment = type.alignment,
                  .complete = is_exact || is_all,
                  .evolution = std::move(evolution)};
    add_fields(*this, layout);
    data = lay_out(type.name, std::move(layout), type.native);
    data.omits = omits;
  }
  SchemaAccess::graph(*schema).define(declared, std::move(data));
}

const Type& Draft::make_enum(Kind integer, std::vector<Enumerator> enumerators) {
  if (stand_in != nullptr) {
    raise(ErrorCode::invalid_argument,
          {"cannot describe ", name, ": an enum is saved by its names"});
  }
  const Type& type = schema->enumeration(std::string(name), integer, std::move(enumerators),
                                         {flags, std::move(evolution)});
  TypeGraph::relabel(type, label_of(name));
  return type;
}

}  // namespace tarn::detail
