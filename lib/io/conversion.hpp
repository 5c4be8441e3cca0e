// How values of the type that a file gives become values of the ledger's.
//
// Each pair of types is worked out once, when its first value is met, into a step and the
// conversions of its parts. Both readers follow these, so a save loads alike in either format.
// Names match exactly or by a declared rename: no person has typed a file's schema.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tarn/io/reading.hpp>
#include <tarn/io/shapes.hpp>

namespace tarn::detail::io {

class Conversions;

class Conversion {
 public:
  enum class Step : std::uint8_t {
    unknown,
    skip,         ///< the ledger has no place for it
    copy,         ///< as bytes
    same_scalar,  ///< a bool or a string
    scalar,       ///< a number or an enum, by `convert_scalar`
    retype,       ///< any other scalar, as if a person had typed it
    fields,       ///< a part for each field of the file
    positions,    ///< a list's elements are a struct's first fields; a part for each of those
    elements,     ///< of an array, a vector or an optional
    entries,      ///< a part for the keys, and in a map one for the values
    alternative,  ///< a part for each of the file's
    wrap,         ///< into an optional
    unwrap,
    stand_in,
    upgrade,
    refuse,
  };
  struct Part {
    Conversion* conversion;
    std::size_t place = 0;  ///< among the ledger's fields or alternatives
  };

  /// Some bytes of a packed value, and where they go.
  struct Move {
    std::size_t from;
    std::size_t to;
    std::size_t size;
    bool (*convert)(const void* saved, void* value);  ///< for a number; otherwise they are copied
  };

  Conversion(Conversions& all, const Shape& saved, const Type* target) noexcept
      : from(&saved), to(target), all_(&all) {}

  /// The members below hold once this has been called.
  Step step() {
    if (step_ == Step::unknown) [[unlikely]]
      work_out();
    return step_;
  }

  /// For `Step::scalar`. It throws if the value has no counterpart.
  void convert_scalar(Reading& reading, Where where, const void* saved, void* value) const {
    if (convert_number_ == nullptr || !convert_number_(saved, value)) [[unlikely]]
      convert_otherwise(reading, where, saved, value);
  }
  /// Adds all that this does for a value at those offsets, and returns true, if it can be done so:
  /// the file's values have one size, and are only copied, converted as numbers or skipped.
  bool list_moves(std::vector<Move>& moves, std::size_t saved = 0, std::size_t place = 0);
  /// For `Step::fields`: true the first time, if the ledger lacks any.
  bool warns_of_fields() noexcept { return std::exchange(skips_fields_, false); }
  /// Throws to say that there is no way from the one type to the other.
  [[noreturn]] void refuse(Where where) const;
  /// The same for an alternative that has gone.
  [[noreturn]] void refuse_alternative(Where where, std::size_t saved) const;

  const Shape* from;
  const Type* to;  ///< null for `Step::skip`
  std::vector<Part> parts;
  /// The memory and the time that one value takes.
  std::size_t weight = 1;

 private:
  void work_out();
  Step choose_step();
  Step match_parts();
  Step match_fields();
  Step match_alternatives();
  Step match_list();
  Step with_part(Step step, const Type& saved, const Type& target);
  void convert_otherwise(Reading& reading, Where where, const void* saved, void* value) const;
  void convert_enum(Reading& reading, Where where, const void* saved, void* value) const;

  Conversions* all_;
  Step step_ = Step::unknown;
  bool skips_fields_ = false;
  bool (*convert_number_)(const void* saved, void* value) = nullptr;
  std::vector<const Enumerator*> enumerators_;  // by those of the file; null for one that has gone
};

class Conversions {
 public:
  /// It lasts as long as this. Without a `target`, the values are skipped.
  Conversion& of(const Type& saved, const Type* target);

  Shapes shapes;

 private:
  std::map<std::pair<const Type*, const Type*>, Conversion> known_;
};

/// The field or enumerator that has this name, or had it. Null if there is none.
template <class Named>
[[nodiscard]] const Named* find_exactly(const Type& type, std::span<const Named> items,
                                        std::string_view name) noexcept {
  const auto rename = std::ranges::find(type.evolution().renames, name, &Rename::former);
  if (rename != type.evolution().renames.end()) name = rename->now;
  for (const Named& item : items) {
    if (item.name == name) return &item;
  }
  return nullptr;
}

/// The value of the enum's fallback, with a warning, or nothing if it has none.
[[nodiscard]] std::optional<std::uint64_t> fall_back(Reading& reading, Where where,
                                                     const Type& type, std::string_view unknown);
/// For an enum or a variant: `one of "a", "b"`.
[[nodiscard]] std::string choices_of(const Type& type);
/// The warning for a field that is skipped.
[[nodiscard]] std::string no_such_field(const Type& type, std::string_view name);
/// Throws for a version that the type is too old for, or has no way from.
void check_upgrade(Where where, const Type& type, std::uint64_t version);

}  // namespace tarn::detail::io
