// What is known so far of a C++ struct or enum that is being described.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <tarn/reflect/schema.hpp>
#include <tarn/reflect/type.hpp>

namespace tarn::detail {

/// A struct has one of these for itself, and one for each base.
struct Draft {
  struct Member {
    Field field;
    std::string_view owner;
    std::size_t depth = 0;  ///< of its owner among the bases
  };

  Draft(Schema& its_schema, std::string_view type) : schema(&its_schema), name(type) {}

  /// Takes in the whole draft of a base that lies at `offset`.
  void add_base(Draft base, std::size_t offset);
  /// Notes an omission if the class has more `parts` with state, or other bytes `in_use`, than this
  /// accounts for.
  void check_whole(std::size_t parts, std::size_t size, std::span<const unsigned char> in_use);

  void define_struct(const Type& declared);
  const Type& make_enum(Kind integer, std::vector<Enumerator> enumerators);

  Schema* schema;
  std::string_view name;
  std::vector<Member> members;
  std::vector<ByteRange> unsaved;
  std::size_t parts_listed = 0;  ///< its own members and bases that have state, saved or not
  bool others_not_saved = false;
  bool has_marks = false;
  bool is_complete = false;  ///< the compiler has found no member but its fields
  bool is_exact = false;     ///< it can have none: it is a tuple, or empty
  std::string omits;         ///< the name of a class that has a member which is not accounted for
  Evolution evolution;
  bool flags = false;
  const Type* stand_in = nullptr;
  StandInFunctions convert;
};

/// Where `locate` finds a part of a `T`, which is never built.
template <class T, class Locate>
std::size_t offset_in(const Locate& locate) {
  Vector<std::byte> block(sizeof(T) + alignof(T));
  void* place = block.data();
  std::size_t room = block.size();
  const auto* object = static_cast<const T*>(std::align(alignof(T), sizeof(T), place, room));
  const void* inside = locate(*object);
  return static_cast<std::size_t>(static_cast<const std::byte*>(inside) -
                                  static_cast<const std::byte*>(place));
}

/// The description of `T`, made in `schema` unless it is there.
template <class T>
const Type& describe_in(Schema& schema);

}  // namespace tarn::detail
