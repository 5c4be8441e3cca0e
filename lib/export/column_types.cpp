#include "column_types.hpp"

#include <algorithm>
#include <utility>

#include <tarn/core/error.hpp>
#include <tarn/io/shapes.hpp>
#include <tarn/reflect/descriptions.hpp>

#include "names.hpp"

namespace tarn::detail::table {
namespace {

/// A type that nests deeper becomes JSON. A level takes up to two of Arrow's, which stops at 64.
constexpr std::size_t deepest_column = 16;
/// A few types that each use the next one twice would otherwise make billions.
constexpr std::size_t most_arrays = std::size_t{1} << 16U;

Array scalar_array(const Type& type) {
  const Kind kind = type.kind();
  if (kind == Kind::boolean || io::is_blank(type)) {
    return {.layout = Array::Layout::bits, .format = std::string(formats::boolean)};
  }
  if (kind <= Kind::float64) {
    const auto letter = static_cast<std::size_t>(kind) - static_cast<std::size_t>(Kind::int8);
    return {.layout = Array::Layout::fixed,
            .format = std::string(formats::numbers.substr(letter, 1)),
            .width = type.size()};
  }
  return {.layout = Array::Layout::bytes,
          .format = std::string(kind == Kind::opaque ? formats::binary : formats::text),
          .holds_json = kind > Kind::enumeration && kind != Kind::opaque};
}

Array entity_array() {
  return {.layout = Array::Layout::bytes, .format = std::string(formats::text)};
}

Array named(std::string name, Array array, bool nullable = true) {
  array.name = std::move(name);
  array.nullable = nullable;
  return array;
}

/// Not from an initialiser list, which would copy them.
template <class... Children>
Array parent_of(Array::Layout layout, std::string_view format, Children... children) {
  Array parent{.layout = layout, .format = std::string(format)};
  (parent.children.push_back(std::move(children)), ...);
  return parent;
}

Array list_of(Array item) {
  return parent_of(Array::Layout::list, formats::list, named("item", std::move(item)));
}

Array pair_of(Array first, Array second) {
  return parent_of(Array::Layout::structure, formats::structure, std::move(first),
                   std::move(second));
}

Array dictionary_of(Array values, bool reads_pools) {
  Array codes = parent_of(Array::Layout::dictionary, "i", std::move(values));
  codes.width = sizeof(std::int32_t);
  codes.reads_pools = reads_pools;
  return codes;
}

class ColumnTypes {
 public:
  Array column_for(const Source& source) {
    source_ = &source;
    if (source.role <= Source::Role::pooled) {
      return array_for(*source.type,
                       source.role == Source::Role::pooled ? Place::pool : Place::own);
    }
    const bool is_list = source.role == Source::Role::links;
    Array link = entity_array();
    if (!io::is_blank(*source.type)) {
      link = pair_of(named("target", std::move(link)),
                     named("value", array_for(*source.type, is_list ? Place::list : Place::own)));
    }
    return is_list ? list_of(std::move(link)) : std::move(link);
  }

 private:
  /// Where a value lies, which decides whether it goes into a dictionary.
  enum class Place : std::uint8_t {
    own,            ///< only if it is an enum
    pool,           ///< yes, and its address tells which entry it is
    pool_stand_in,  ///< yes, but it is made anew for each row
    list,           ///< never: DuckDB 1.5 fails on a dictionary in lists that are all empty
  };

  Array array_for(const Type& type, Place place) {
    if (++arrays_ > most_arrays) {
      raise(ErrorCode::out_of_range, {"cannot export ", source_->name, ": a table can have ",
                                      std::to_string(most_arrays), " fields at most"});
    }
    if (type.kind() == Kind::stand_in) {
      return array_for(type.element(), place == Place::pool ? Place::pool_stand_in : place);
    }
    if (is_scalar(type)) {
      const bool repeats = place == Place::own ? type.kind() == Kind::enumeration
                                               : place != Place::list && !io::is_blank(type);
      return repeats ? dictionary_of(scalar_array(type), place == Place::pool) : scalar_array(type);
    }
    path_.push_back(&type);
    Array array = nested_array(type, place);
    path_.pop_back();
    return array;
  }

  /// Whether it becomes one value: also if it has parts, but must be JSON.
  [[nodiscard]] bool is_scalar(const Type& type) const {
    if (type.kind() <= Kind::enumeration || type.kind() == Kind::opaque || io::is_blank(type)) {
      return true;
    }
    // An optional has no array of its own, so the choice is left to its element.
    if (type.kind() == Kind::optional && as_written(type.element()).kind() != Kind::optional) {
      return false;
    }
    return path_.size() >= deepest_column ||
           (type.kind() == Kind::structure && std::ranges::count(path_, &type) != 0);
  }

  Array nested_array(const Type& type, Place place) {
    switch (type.kind()) {
      case Kind::structure:
        return struct_of(type.fields(), place);
      case Kind::variant:
        return struct_of(type.alternatives(), place);
      case Kind::optional:
        // One null could not tell the two kinds of nothing apart.
        if (const Type& inner = as_written(type.element()); inner.kind() == Kind::optional) {
          return list_of(array_for(inner.element(), Place::list));
        }
        return array_for(type.element(), place);
      case Kind::set:
        return list_of(array_for(type.key(), Place::list));
      case Kind::map:
        return map_for(type);
      default:
        return list_of(array_for(type.element(), Place::list));
    }
  }

  Array struct_of(std::span<const Field> fields, Place place) {
    Array array;
    UniqueNames names;
    for (const Field& field : fields) {
      array.children.push_back(named(names.claim(field.name), array_for(*field.type, place)));
    }
    return array;
  }

  /// Readers differ on other keys, such as NaN or a struct, so those make a list of pairs.
  Array map_for(const Type& type) {
    const Type& key = as_written(type.key());
    Array value = named("value", array_for(type.element(), Place::list));
    if (!is_integer(key.kind()) && (key.kind() < Kind::string || key.kind() > Kind::enumeration)) {
      return list_of(pair_of(named("key", array_for(key, Place::list)), std::move(value)));
    }
    Array entry = pair_of(named("key", scalar_array(key), false), std::move(value));
    return parent_of(Array::Layout::list, formats::map, named("entries", std::move(entry), false));
  }

  const Source* source_ = nullptr;
  /// The types around the current one.
  std::vector<const Type*> path_;
  std::size_t arrays_ = 0;
};

}  // namespace

Array empty_batch(std::span<const Source> sources) {
  Array batch{.nullable = false};
  UniqueNames names;
  ColumnTypes types;
  batch.children.push_back(named(names.claim("entity"), entity_array(), false));
  for (const Source& source : sources) {
    batch.children.push_back(named(names.claim(source.name), types.column_for(source)));
  }
  return batch;
}

}  // namespace tarn::detail::table
