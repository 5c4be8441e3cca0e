#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include <tarn/reflect/type.hpp>

namespace tarn {

/// How a run-time struct lies in memory.
struct Layout {
  /// With 0, it is worked out from the fields as a compiler would, and so are their offsets.
  std::size_t size = 0;
  /// A power of two. That of the fields applies if it is larger.
  std::size_t alignment = 1;
  /// A type with a size and no fields is `Kind::opaque`.
  std::vector<Field> fields{};
  /// Where `size` is given: no member is left out, so that pooling may ignore the other bytes.
  bool complete = false;
  ValueFunctions functions{};
};

namespace detail {
class Describer;
}  // namespace detail

/// Makes types at run time, and owns them. They last as long as any copy of the schema, or any
/// ledger, `Value` or other schema that uses one of them. A call that makes no sense throws.
class Schema {
 public:
  /// The most bytes that a value may have, apart from what it owns.
  static constexpr std::size_t max_size = std::size_t{1} << 30U;

  /// The most elements that `Type::resize` gives a vector.
  static constexpr std::size_t max_elements = 0xFFFF'FFFF;

  Schema();

  /// A number, `boolean`, `string` or `entity`. These belong to no schema, and last for good.
  [[nodiscard]] static const Type& scalar(Kind kind);

  const Type& enumeration(std::string name, Kind integer, std::vector<Enumerator> enumerators);
  const Type& array(const Type& element, std::size_t length);
  const Type& vector(const Type& element);
  const Type& optional(const Type& element);
  const Type& structure(std::string name, Layout layout);

  /// `structure` in two steps, for one that contains itself: in between, it can be the element of
  /// a vector.
  const Type& declare(std::string name);
  void define(const Type& declared, Layout layout);

 private:
  friend detail::Describer;

  /// Null unless this schema has described that C++ type.
  [[nodiscard]] const Type* find(const detail::TypeKey& key) const noexcept;
  const Type& declare(std::string name, const detail::NativeType* native);
  const Type& sequence(Kind kind, const Type& element, const detail::NativeType& native);

  std::shared_ptr<detail::TypeGraph> graph_;
};

}  // namespace tarn
