// From a C++ type and its Boost.Describe description to a `Type`.
#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include <boost/describe/bases.hpp>
#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>
#include <boost/describe/enumerators.hpp>
#include <boost/describe/members.hpp>

#include <tarn/core/equality.hpp>
#include <tarn/ledger/links.hpp>
#include <tarn/reflect/customise.hpp>
#include <tarn/reflect/native_types.hpp>
#include <tarn/reflect/omissions.hpp>
#include <tarn/reflect/schema.hpp>
#include <tarn/reflect/stand_ins.hpp>
#include <tarn/reflect/type.hpp>
#include <tarn/state/declaration.hpp>
#include <tarn/state/typed_column.hpp>

namespace tarn {
namespace detail {

/// Whether an integer is described as signed. A `char` is, so that files are the same everywhere.
template <class T>
inline constexpr bool has_sign =
    std::is_signed_v<T> || std::same_as<T, char> || (std::same_as<T, wchar_t> && sizeof(T) == 4);

/// Empty for a type that is not a number, `bool`, string or entity.
template <class T>
consteval std::optional<Kind> scalar_kind() {
  if constexpr (std::same_as<T, bool> || std::same_as<T, Flag>) {
    return Kind::boolean;
  } else if constexpr (std::same_as<T, std::byte>) {
    return Kind::uint8;
  } else if constexpr (std::integral<T> && sizeof(T) <= sizeof(std::int64_t)) {
    const Kind first = has_sign<T> ? Kind::int8 : Kind::uint8;
    return static_cast<Kind>(static_cast<int>(first) + std::countr_zero(sizeof(T)));
  } else if constexpr (std::same_as<T, float> || std::same_as<T, double>) {
    return std::same_as<T, float> ? Kind::float32 : Kind::float64;
  } else if constexpr (std::same_as<T, std::string> || std::same_as<T, Entity>) {
    return std::same_as<T, Entity> ? Kind::entity : Kind::string;
  } else {
    return std::nullopt;
  }
}

template <class T>
concept DescribedEnum = boost::describe::has_describe_enumerators<T>::value &&
                        !std::same_as<std::underlying_type_t<T>, bool>;

template <class T>
concept DescribedStruct =
    std::is_class_v<T> && (boost::describe::has_describe_members<T>::value || HasTarnDescribe<T>);

template <class T>
concept TupleType = is_instance_of<T, std::pair> || is_instance_of<T, std::tuple>;

template <class T>
void customise([[maybe_unused]] Draft& draft) {
  if constexpr (HasTarnDescribe<T>) {
    Describe<T> type(draft);
    tarn_describe(type);
  }
}

template <class T, template <class...> class List, class... Items>
const Type& describe_enum(Schema& schema, List<Items...> /*items*/) {
  using Integer = std::underlying_type_t<T>;
  using Number = std::conditional_t<has_sign<Integer>, std::make_signed_t<Integer>, Integer>;
  Draft draft(schema, type_name<T>);
  customise<T>(draft);
  return draft.make_enum(
      *scalar_kind<Integer>(),
      {{Items::name, static_cast<std::int64_t>(static_cast<Number>(Items::value))}...});
}

template <class T, bool is_base = false>
Draft draft_of(Schema& schema);

template <template <class...> class List, class... Members>
consteval bool lists_any(List<Members...> /*members*/) {
  return sizeof...(Members) != 0;
}

template <class T, class Base>
void add_base([[maybe_unused]] Draft& draft) {
  using namespace boost::describe;
  if constexpr (!std::convertible_to<int Base::*, int T::*>) {
    if constexpr (has_describe_members<Base>::value) {
      static_assert(!lists_any(describe_members < Base, mod_any_access | mod_inherited > {}),
                    "tarn: a field of a virtual or private base cannot be reflected");
    }
  } else if constexpr (DescribedStruct<Base> && !std::is_empty_v<Base>) {
    const auto locate = [](const Base& base) { return std::addressof(base); };
    draft.add_base(draft_of<Base, true>(*draft.schema), offset_in<T>(locate));
  }
}

/// A base's const member can be no field, but may be one that the derived class hides.
template <class T, bool is_base, class Member, class Owner>
void add_field([[maybe_unused]] Draft& draft, [[maybe_unused]] const char* name,
               [[maybe_unused]] Member Owner::* member) {
  if constexpr (!is_base || !std::is_const_v<Member>) Describe<T>(draft).field(name, member);
}

template <class T, bool is_base, template <class...> class List, class... Bases, class... Members>
void add_listed([[maybe_unused]] Draft& draft, List<Bases...> /*bases*/,
                List<Members...> /*members*/) {
  (add_base<T, typename Bases::type>(draft), ...);
  (add_field<T, is_base>(draft, Members::name, Members::pointer), ...);
}

template <class T, std::size_t... I>
void add_elements(Draft& draft, std::index_sequence<I...> /*elements*/) {
  const auto add = [&draft]<std::size_t at>(std::index_sequence<at>) {
    const char* in_pair = at == 0 ? "first" : "second";
    draft.members.push_back(
        {{is_instance_of<T, std::pair> ? in_pair : std::to_string(at),
          &describe_in<std::tuple_element_t<at, T>>(*draft.schema),
          offset_in<T>([](const T& tuple) { return std::addressof(std::get<at>(tuple)); })}});
  };
  (add(std::index_sequence<I>{}), ...);
  draft.is_exact = true;
}

template <class T, bool is_base>
Draft draft_of(Schema& schema) {
  using namespace boost::describe;
  Draft draft(schema, type_name<T>);
  if constexpr (DescribedStruct<T>) {
    if constexpr (has_describe_members<T>::value) {
      add_listed<T, is_base>(draft, describe_bases<T, mod_any_access>{},
                             describe_members<T, mod_any_access>{});
    }
    customise<T>(draft);
    if (std::is_polymorphic_v<T>) draft.unsaved.push_back({0, sizeof(void*)});
    draft.is_vouched_for = HasTarnDescribe<T>;
    draft.add_known(parts_with_state<T>(), sizeof(T), bytes_in_use<T>());
  } else if constexpr (TupleType<T>) {
    add_elements<T>(draft, std::make_index_sequence<std::tuple_size_v<T>>{});
  } else if constexpr (BitsetType<T>) {
    stand_in_for_bits(Describe<T>(draft));
  } else if constexpr (ListType<T>) {
    stand_in_for_list(Describe<T>(draft));
  }
  draft.is_exact |= std::is_empty_v<T>;
  return draft;
}

template <class T>
const Type& describe_container(Schema& schema) {
  TypeData parts;
  if constexpr (VectorType<T> || is_instance_of<T, std::optional>) {
    parts.kind = VectorType<T> ? Kind::vector : Kind::optional;
    parts.element = &describe_in<typename T::value_type>(schema);
  } else if constexpr (BoxType<T>) {
    parts.kind = Kind::optional;
    parts.element = &describe_in<std::remove_const_t<typename T::element_type>>(schema);
    parts.boxed = true;
  } else if constexpr (KeyedType<T>) {
    parts.kind = MapType<T> ? Kind::map : Kind::set;
    parts.key = &describe_in<typename T::key_type>(schema);
    if constexpr (MapType<T>) parts.element = &describe_in<typename T::mapped_type>(schema);
  } else {
    parts.kind = Kind::variant;
    [&]<class... Ts>(const std::variant<Ts...>*) {
      (parts.fields.push_back({{}, &describe_in<Ts>(schema)}), ...);
    }(static_cast<const T*>(nullptr));
  }
  return SchemaAccess::container(schema, native_type<T>, std::move(parts));
}

template <class T>
const Type& describe_in(Schema& schema) {
  if constexpr (std::is_const_v<T> || std::is_volatile_v<T>) {
    static_assert(sizeof(T) == 0, "tarn: a const field cannot be reflected");
    return Schema::scalar(Kind::boolean);
  } else if constexpr (constexpr std::optional<Kind> kind = scalar_kind<T>(); kind.has_value()) {
    return Schema::scalar(*kind);
  } else if constexpr (DescribedEnum<T>) {
    return describe_enum<T>(schema, boost::describe::describe_enumerators<T>{});
  } else if constexpr (DurationType<T>) {
    return schema.duration(describe_in<typename T::rep>(schema).kind(),
                           {T::period::num, T::period::den});
  } else if constexpr (is_fixed_array<T>) {
    using Element = std::remove_reference_t<decltype(std::declval<T&>()[0])>;
    return schema.array(describe_in<Element>(schema), sizeof(T) / sizeof(Element));
  } else if constexpr (!HasTarnDescribe<T> &&
                       (VectorType<T> || is_instance_of<T, std::optional> || BoxType<T> ||
                        KeyedType<T> || is_instance_of<T, std::variant>)) {
    return describe_container<T>(schema);
  } else if constexpr (DescribedStruct<T> || Tag<T> || TupleType<T> || BitsetType<T> ||
                       (ListType<T> && Copyable<T>)) {
    if (const Type* known = SchemaAccess::find(schema, type_key<T>)) return *known;
    const Type& declared = SchemaAccess::declare(schema, native_type<T>);
    draft_of<T>(schema).define_struct(declared);
    return declared;
  } else {
    static_assert(sizeof(T) == 0,
                  "tarn: cannot reflect this type; describe a struct or an enum with "
                  "BOOST_DESCRIBE_STRUCT or BOOST_DESCRIBE_ENUM, or any class with a function "
                  "`void tarn_describe(tarn::Describe<T>&)`");
    return Schema::scalar(Kind::boolean);
  }
}

template <class T>
void set_native_resource(const Declaration& /*declared*/, Resources& resources, void* value) {
  resources.set(std::move(*static_cast<T*>(value)));
}

template <class T>
concept Storable = Movable<T> || !std::same_as<storage_for_t<T>, Component<T>>;

template <class T>
consteval bool check_reflectable() {
  static_assert(ComponentValue<T>,
                "tarn: reflect takes a plain object type, not const, an array, a reference or an "
                "Entity; wrap it in a struct");
  return ComponentValue<T>;
}

/// What `describe` makes in a new schema, which then lasts until the program has ended.
const Type& keep_for_good(const Type& (*describe)(Schema&));

/// Throws for an empty name. A built-in type has its name already.
void declare(Ledger& ledger, Declaration declared);

}  // namespace detail

/// The description of a type that docs/reflection.md lists. It outlasts every global.
template <class T>
const Type& type_of() {
  static const Type& type = detail::keep_for_good(detail::describe_in<T>);
  return type;
}

/// Makes `T` known to the ledger under `name`, as a component, a relation and a resource, whichever
/// it is or becomes. It may come before or after the type's first use, and leaves its options open.
template <class T>
void reflect(Ledger& ledger, std::string name) {  // NOLINT(*-value-param): it is moved
  if constexpr (detail::check_reflectable<T>()) {
    detail::Declaration declared{.name = std::move(name),
                                 .description = type_of<T>().share(),
                                 .key = &detail::type_key<T>,
                                 .relation_key = &detail::relation_key<T>,
                                 .transient = is_transient<T>::value};
    if constexpr (detail::Storable<T>) declared.make_component = detail::make_column<T>;
    if constexpr (detail::Movable<T>) {
      declared.make_relation = detail::make_relation<T>;
      declared.set_resource = detail::set_native_resource<T>;
    }
    detail::declare(ledger, std::move(declared));
  }
}

}  // namespace tarn
