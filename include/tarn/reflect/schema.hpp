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
  /// Where `size` is given: the bytes outside the fields need not be saved. Otherwise a save
  /// refuses a type that has more of those than padding explains.
  bool others_not_saved = false;
  Evolution evolution{};
  /// Empty, or for each field the name of the base that it comes from, if any. A load then follows
  /// a field that comes to be hidden, as `Base::name`.
  std::vector<std::string> bases{};
};

struct EnumOptions {
  /// Its values combine, as in "fire|ice".
  bool flags = false;
  Evolution evolution{};
};

namespace detail {
struct SchemaAccess;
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

  const Type& enumeration(std::string name, Kind integer, std::vector<Enumerator> enumerators,
                          EnumOptions options = {});
  /// A number of ticks.
  const Type& duration(Kind number, TimeUnit unit);
  const Type& array(const Type& element, std::size_t length);
  const Type& vector(const Type& element);
  const Type& optional(const Type& element);
  /// An optional that keeps its element on the heap, as a `std::unique_ptr` does.
  const Type& box(const Type& element);
  const Type& map(const Type& key, const Type& value);
  const Type& set(const Type& key);
  /// Only the names and types of the alternatives count.
  const Type& variant(std::vector<Field> alternatives);
  const Type& structure(std::string name, Layout layout);

  /// `structure` in two steps, for one that contains itself: in between, it can be in a vector, a
  /// box, a map or a set.
  const Type& declare(std::string name);
  void define(const Type& declared, Layout layout);

 private:
  friend detail::SchemaAccess;

  std::shared_ptr<detail::TypeGraph> graph_;
};

/// The way in for C++ types.
struct detail::SchemaAccess {
  [[nodiscard]] static TypeGraph& graph(Schema& schema) noexcept { return *schema.graph_; }
  /// Null unless the schema has described that type.
  [[nodiscard]] static const Type* find(Schema& schema, const TypeKey& key) noexcept;
  static const Type& declare(Schema& schema, const NativeType& native);
  /// A vector, an optional, a map, a set or a variant, of which `parts` gives only the kind and the
  /// parts. An alternative is named after its type.
  static const Type& container(Schema& schema, const NativeType& native, TypeData parts);
};

}  // namespace tarn
