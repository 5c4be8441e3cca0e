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
  /// A member that is a field, or without a type is marked as not saved.
  struct Member {
    Field field;
    std::size_t size = 0;      ///< 0 if it has no state
    std::string_view owner{};  ///< the class that declares it
    std::string_view listed_by{};
    std::size_t depth = 0;  ///< of that among the bases
  };
  /// What the compiler knows of this class, or of a base.
  struct Known {
    std::string_view name;
    std::size_t parts = 0;  ///< with state: its own members, and bases that are not listed
    std::vector<unsigned char> in_use{};  ///< by byte, not 0 if that is part of a member
    std::size_t offset = 0;
  };

  Draft(Schema& its_schema, std::string_view type) : schema(&its_schema), name(type) {}

  /// Takes in the whole draft of a base that lies at `offset`.
  void add_base(Draft base, std::size_t offset);
  /// Comes after the bases. `parts` includes them, and is 0 if it is not known.
  void add_known(std::size_t parts, std::size_t size, std::span<const unsigned char> in_use);

  void define_struct(const Type& declared);
  const Type& make_enum(Kind integer, std::vector<Enumerator> enumerators);

  Schema* schema;
  std::string_view name;
  std::vector<Member> members;
  std::vector<Known> known;
  std::vector<ByteRange> unsaved;  ///< other bytes that need no field
  std::size_t bases = 0;
  bool others_not_saved = false;
  bool has_marks = false;       ///< it or a base has `others_not_saved`
  bool is_vouched_for = false;  ///< its `tarn_describe` or the compiler has listed its members
  bool is_exact = false;        ///< it can have no other member: it is a tuple, or empty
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
