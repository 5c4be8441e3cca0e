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
#include <type_traits>
#include <utility>
#include <vector>

#include <boost/describe/bases.hpp>
#include <boost/describe/class.hpp>
#include <boost/describe/enum.hpp>
#include <boost/describe/enumerators.hpp>
#include <boost/describe/members.hpp>

#include <tarn/core/equality.hpp>
#include <tarn/ledger/links.hpp>
#include <tarn/reflect/schema.hpp>
#include <tarn/reflect/type.hpp>
#include <tarn/state/declaration.hpp>
#include <tarn/state/typed_column.hpp>

namespace tarn {
namespace detail {

/// Empty for a type that is not a number, `bool`, string or entity.
template <class T>
consteval std::optional<Kind> scalar_kind() {
  if constexpr (std::same_as<T, bool>) {
    return Kind::boolean;
  } else if constexpr (std::same_as<T, std::byte>) {
    return Kind::uint8;
  } else if constexpr (std::integral<T> && sizeof(T) <= sizeof(std::int64_t)) {
    const Kind first = std::is_signed_v<T> ? Kind::int8 : Kind::uint8;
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
concept DescribedStruct = std::is_class_v<T> && boost::describe::has_describe_members<T>::value;

template <class T>
concept VectorOrOptional =
    (is_instance_of<T, std::vector> && !std::same_as<typename T::value_type, bool>) ||
    is_instance_of<T, std::optional>;

template <class T>
consteval NativeType make_native_type() {
  NativeType native{
      .key = &type_key<T>, .ops = &value_ops<T>, .trivial = std::is_trivially_copyable_v<T>};
  if constexpr (is_instance_of<T, std::vector>) {
    native.count = [](const void* vector) { return static_cast<const T*>(vector)->size(); };
    native.data = [](void* vector) -> void* { return static_cast<T*>(vector)->data(); };
    if constexpr (std::is_default_constructible_v<typename T::value_type>) {
      native.resize = [](void* vector, std::size_t count) {
        static_cast<T*>(vector)->resize(count);
      };
    }
  } else if constexpr (is_instance_of<T, std::optional>) {
    native.count = [](const void* optional) -> std::size_t {
      return static_cast<const T*>(optional)->has_value() ? 1 : 0;
    };
    native.data = [](void* optional) -> void* {
      T& held = *static_cast<T*>(optional);
      return held ? std::addressof(*held) : nullptr;
    };
    if constexpr (std::is_default_constructible_v<typename T::value_type>) {
      native.resize = [](void* optional, std::size_t count) {
        T& held = *static_cast<T*>(optional);
        if (count == 0) held.reset();
        if (count != 0 && !held) held.emplace();
      };
    }
  }
  return native;
}

template <class T>
inline constexpr NativeType native_type = make_native_type<T>();

/// Where a member is in a `T`, which is never built.
template <class T, class Member>
std::size_t offset_in(Member T::* member) {
  Vector<std::byte> block(sizeof(T) + alignof(T));
  void* place = block.data();
  std::size_t room = block.size();
  const auto* object = static_cast<const T*>(std::align(alignof(T), sizeof(T), place, room));
  const void* inside = std::addressof(object->*member);
  return static_cast<std::size_t>(static_cast<const std::byte*>(inside) -
                                  static_cast<const std::byte*>(place));
}

class Describer {
 public:
  template <class T>
  [[nodiscard]] static std::shared_ptr<const Type> describe() {
    return Describer().of<T>().share();
  }

 private:
  template <class T>
  const Type& of() {
    if constexpr (constexpr std::optional<Kind> kind = scalar_kind<T>();
                  kind && !std::is_const_v<T>) {
      return Schema::scalar(*kind);
    } else if constexpr (std::is_const_v<T> || std::is_volatile_v<T>) {
      static_assert(sizeof(T) == 0, "tarn: a const field cannot be reflected");
      return Schema::scalar(Kind::boolean);
    } else if constexpr (DescribedEnum<T>) {
      return enumeration<T>(boost::describe::describe_enumerators<T>{});
    } else if constexpr (is_fixed_array<T>) {
      using Element = std::remove_reference_t<decltype(std::declval<T&>()[0])>;
      return schema_.array(of<Element>(), sizeof(T) / sizeof(Element));
    } else if constexpr (VectorOrOptional<T>) {
      return schema_.sequence(is_instance_of<T, std::vector> ? Kind::vector : Kind::optional,
                              of<typename T::value_type>(), native_type<T>);
    } else if constexpr (DescribedStruct<T>) {
      using namespace boost::describe;
      return structure<T>(describe_members < T, mod_any_access | mod_inherited > {});
    } else if constexpr (Tag<T>) {
      return structure<T>(TypeList<>{});
    } else {
      static_assert(sizeof(T) == 0,
                    "tarn: cannot reflect this type; use a number, bool, std::string, Entity, an "
                    "array, std::vector (not of bool) or std::optional of those, or a struct or "
                    "enum with BOOST_DESCRIBE_STRUCT or BOOST_DESCRIBE_ENUM");
      return Schema::scalar(Kind::boolean);
    }
  }

  template <class T, template <class...> class List, class... Items>
  const Type& enumeration(List<Items...> /*items*/) {
    return schema_.enumeration(std::string(type_name<T>), *scalar_kind<std::underlying_type_t<T>>(),
                               {{Items::name, static_cast<std::int64_t>(Items::value)}...});
  }

  template <class T, template <class...> class List, class... Members>
  const Type& structure(List<Members...> /*members*/) {
    if (const Type* known = schema_.find(type_key<T>)) return *known;
    const Type& declared = schema_.declare(std::string(type_name<T>), &native_type<T>);
    schema_.define(declared, {.size = sizeof(T),
                              .alignment = alignof(T),
                              .fields = {field<T>(Members::name, Members::pointer)...},
                              .complete = std::is_empty_v<T>});
    return declared;
  }

  template <class T, class Member, class Owner>
  Field field(const char* name, Member Owner::* member) {
    constexpr bool reachable = std::convertible_to<Member Owner::*, Member T::*>;
    static_assert(reachable, "tarn: a field of a virtual or private base cannot be reflected");
    if constexpr (reachable) return {name, &of<Member>(), offset_in<T, Member>(member)};
    return {};
  }

  Schema schema_;
};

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

/// Throws for an empty name. A built-in type has its name already.
void declare(Ledger& ledger, Declaration declared);

}  // namespace detail

/// The description of a number, `bool`, `std::string`, `Entity`, described enum, described or empty
/// struct, or of an array, `std::vector` or `std::optional` of those.
template <class T>
[[nodiscard]] const Type& type_of() {
  static const std::shared_ptr<const Type> type = detail::Describer::describe<T>();
  return *type;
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
