// The one place where a C++ type says more than Boost.Describe can:
//
//   inline void tarn_describe(tarn::Describe<Health>& type) { type.renamed("hp", "points"); }
//
// Put it in the type's namespace or in `tarn`, or make it a friend, before the type's first use.
#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>

#include <tarn/core/equality.hpp>
#include <tarn/reflect/descriptions.hpp>
#include <tarn/reflect/draft.hpp>

namespace tarn {

template <class T>
[[nodiscard]] const Type& type_of();

template <class T>
class Describe {
 public:
  explicit Describe(detail::Draft& draft) noexcept : draft_(&draft) {}

  // What is saved.

  /// Adds a field, after those that Boost.Describe lists.
  template <class Member, class Owner>
  void field(std::string name, Member Owner::* member) {
    add(std::move(name), &detail::describe_in<Member>(*draft_->schema), member);
  }

  /// Members that a load leaves at their default. A save refuses any other that has no field.
  template <class... Members, class... Owners>
  void not_saved(Members Owners::*... members) {
    (add({}, nullptr, members), ...);
  }
  /// The same for all that have no field, such as bit-fields, which cannot be named.
  void others_not_saved() noexcept { draft_->others_not_saved = true; }

  /// The type has no fields, and is written as what `save(value)` returns. `load` takes that, and
  /// returns a `T`; it may throw to refuse the file.
  template <std::invocable<const T&> Save, class Load>
  void saved_as(Save save, Load load) {
    using StandIn = std::remove_cvref_t<std::invoke_result_t<Save&, const T&>>;
    static_assert(std::is_default_constructible_v<StandIn> && detail::Movable<StandIn> &&
                      detail::Movable<T> && std::is_invocable_r_v<T, Load&, StandIn>,
                  "tarn: save must return a movable type with a default constructor, and load must "
                  "take that and return the described type, which must be movable");
    draft_->stand_in = &detail::describe_in<StandIn>(*draft_->schema);
    draft_->convert.to = converter<const T, StandIn>(std::move(save));
    draft_->convert.from = converter<StandIn, T>(std::move(load));
  }

  /// An enum whose values combine, as in "fire|ice".
  void flags() noexcept
    requires std::is_enum_v<T>
  {
    draft_->flags = true;
  }

  // What old files have.

  /// A name under which it was once reflected.
  void former_name(std::string name) { draft_->evolution.former_names.push_back(std::move(name)); }
  /// Of a field or an enumerator.
  void renamed(std::string former, std::string now) {
    draft_->evolution.renames.push_back({std::move(former), std::move(now)});
  }
  /// The enumerator that stands in, with a warning, for a name that the enum lacks.
  void fallback(std::string enumerator)
    requires std::is_enum_v<T>
  {
    draft_->evolution.fallback = std::move(enumerator);
  }

  /// A struct starts at version 1. A value of a version below `number` is read as the struct
  /// `Earlier`, which may have a version of its own, and `upgrade` returns the `T` for that.
  template <class Earlier, std::invocable<Earlier> Upgrade>
  void version(std::uint32_t number, Upgrade upgrade) {
    draft_->evolution.version = number;
    draft_->evolution.earlier = &detail::describe_in<Earlier>(*draft_->schema);
    draft_->evolution.upgrade = converter<Earlier, T>(std::move(upgrade));
  }

 private:
  template <class Member, class Owner>
  void add(std::string name, const Type* type, Member Owner::* member) {
    static_assert(std::convertible_to<Member Owner::*, Member T::*>,
                  "tarn: a field of a virtual or private base cannot be reflected");
    const auto locate = [member](const T& value) { return std::addressof(value.*member); };
    draft_->members.push_back({{std::move(name), type, detail::offset_in<T>(locate)},
                               std::is_empty_v<Member> ? 0 : sizeof(Member),
                               detail::type_name<Owner>,
                               draft_->name});
  }

  template <class From, class To, class Fn>
  static auto converter(Fn fn) {
    using Source = std::conditional_t<std::is_const_v<From>, const void*, void*>;
    return [fn = std::move(fn)](Source from, void* to) {
      To made = std::invoke(fn, std::move(*static_cast<From*>(from)));
      detail::move_over(*static_cast<To*>(to), made);
    };
  }

  detail::Draft* draft_;
};

template <class T>
struct detail::DescribedEquality {
  static bool same(const T& a, const T& b) {
    check_can_compare(type_of<T>());
    return same_pooled_value(type_of<T>(), std::addressof(a), std::addressof(b));
  }
  static std::uint32_t hash(const T& value) {
    check_can_compare(type_of<T>());
    return hash_pooled_value(type_of<T>(), std::addressof(value));
  }
};

}  // namespace tarn
