#include <algorithm>
#include <utility>

#include <tarn/core/error.hpp>
#include <tarn/reflect/draft.hpp>

#include "type_graph.hpp"

namespace tarn::detail {
namespace {

std::vector<ByteRange> accounted_for(const Draft& draft) {
  std::vector<ByteRange> ranges = draft.unsaved;
  for (const Draft::Member& member : draft.members) {
    ranges.push_back({member.field.offset, member.field.type->size()});
  }
  return ranges;
}

/// A field that another of its name hides is called `Base::name`.
std::vector<Field> fields_of(const std::vector<Draft::Member>& members) {
  std::vector<Field> fields;
  for (const Draft::Member& member : members) {
    const bool hidden = std::ranges::any_of(members, [&member](const Draft::Member& other) {
      return other.field.name == member.field.name && other.owner != member.owner &&
             other.depth <= member.depth;
    });
    fields.push_back(member.field);
    if (hidden) fields.back().name.insert(0, label_of(member.owner) + "::");
  }
  return fields;
}

}  // namespace

std::string label_of(std::string_view cpp_name) {
  std::string label;
  int depth = 0;
  for (const char letter : cpp_name) {
    if (std::string_view("<({[").find(letter) != std::string_view::npos) {
      ++depth;
    } else if (std::string_view(">)}]").find(letter) != std::string_view::npos) {
      --depth;
    } else if (depth == 0) {
      letter == ':' || letter == ' ' ? label.clear() : label.push_back(letter);
    }
  }
  return label.empty() ? "unnamed" : label;
}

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
  if (omits.empty()) omits = base.omits;
  has_marks |= !base.is_complete;
  ++parts_listed;
}

void Draft::check_whole(std::size_t parts, std::size_t size,
                        std::span<const unsigned char> in_use) {
  if (others_not_saved) return unsaved.push_back({0, size});
  const std::vector<ByteRange> ranges = accounted_for(*this);
  bool whole = parts <= parts_listed;
  for (std::size_t at = 0; at < in_use.size(); ++at) {
    const auto holds = [at](ByteRange range) { return at - range.offset < range.size; };
    whole = whole && (in_use[at] == 0 || std::ranges::any_of(ranges, holds));
  }
  if (!whole && omits.empty()) omits = name;
  const bool is_certain = parts != 0 || std::ranges::count(in_use, 0) != std::ssize(in_use);
  is_complete = is_certain && omits.empty() && !has_marks;
}

void Draft::define_struct(const Type& declared) {
  const TypeData& known = internals(declared);
  TypeData data;
  if (stand_in != nullptr) {
    data = {.kind = Kind::stand_in,
            .name = known.name,
            .element = stand_in,
            .native = known.native,
            .convert = std::move(convert),
            .evolution = std::move(evolution)};
  } else {
    const bool has_room = !is_exact && has_gap(accounted_for(*this), known.size, known.alignment);
    data = lay_out(known.name,
                   {.size = known.size,
                    .alignment = known.alignment,
                    .fields = fields_of(members),
                    .complete = is_exact || (is_complete && !has_room),
                    .evolution = std::move(evolution)},
                   known.native);
    data.omits = has_room && omits.empty() ? known.name : omits;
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
