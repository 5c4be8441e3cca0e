#include <algorithm>
#include <ostream>
#include <string>
#include <utility>

#include <tarn/core/error.hpp>
#include <tarn/reflect/value.hpp>

#include "arguments.hpp"

namespace tarn {
namespace {

using detail::raise;

/// Calls `fn` with the address of a key of the map.
template <class Fn>
auto with_key(const Type& map, const MapKey& key, const Fn& fn) {
  if (const auto* given = std::get_if<ConstValueRef>(&key)) {
    if (given->type().same_layout(map.key())) return fn(given->address());
    raise(ErrorCode::invalid_argument, {given->type().name(), " is not the key of ", map.name()});
  }
  Value made(map.key());
  made.ref().write(std::get<Scalar>(key));
  return fn(made.address());
}

const Type& stand_in_type(const Type& type) {
  if (type.kind() == Kind::stand_in) return type.element();
  raise(ErrorCode::invalid_argument, {"nothing stands in for ", type.name()});
}

}  // namespace

ConstValueRef ConstValueRef::operator[](std::string_view field) const {
  if (type_->kind() == Kind::variant) {
    if (held() == field) return {*type_->held(value_)->type, type_->data(value_)};
    raise(ErrorCode::missing, {"this ", type_->name(), " holds ", held(), ", not ", field});
  }
  const Field* found = type_->find_field(field);
  if (found == nullptr) {
    raise(ErrorCode::missing, {type_->name(), " has no field \"", field, "\""});
  }
  return {*found->type, found->in(value_)};
}

ConstValueRef ConstValueRef::operator[](std::size_t element) const {
  if (element >= size()) {
    raise(ErrorCode::out_of_range, {type_->name(), " has no element ", std::to_string(element),
                                    ": it has ", std::to_string(size())});
  }
  const auto* first = static_cast<const std::byte*>(type_->data(value_));
  return {type_->element(), first + (element * type_->element().size())};
}

std::optional<ConstValueRef> ConstValueRef::find(const MapKey& key) const {
  const auto found = with_key(*type_, key, [this](auto* at) { return type_->find(value_, at); });
  if (found.key == nullptr) return std::nullopt;
  if (found.value == nullptr) return ConstValueRef(type_->key(), found.key);
  return ConstValueRef(type_->element(), found.value);
}

std::vector<ConstValueRef> ConstValueRef::keys() const {
  std::vector<ConstValueRef> all;
  for (const MapEntry& entry : type_->entries(value_)) all.emplace_back(type_->key(), entry.key);
  return all;
}

std::string_view ConstValueRef::held() const {
  if (const Field* alternative = type_->held(value_)) return alternative->name;
  raise(ErrorCode::missing, {"an exception has left this ", type_->name(), " without a value"});
}

Value ConstValueRef::stand_in() const {
  Value made(stand_in_type(*type_));
  detail::internals(*type_).convert.to(value_, made.address());
  return made;
}

ValueRef ValueRef::at(const MapKey& key) const {
  const Type& values = type().element();
  return {values,
          with_key(type(), key, [this](auto* at) { return type().insert(address(), at); }).value};
}

void ValueRef::insert(const MapKey& key) const {
  with_key(type(), key, [this](auto* at) { return type().insert(address(), at); });
}

bool ValueRef::erase(const MapKey& key) const {
  return with_key(type(), key, [this](auto* at) { return type().erase(address(), at); });
}

ValueRef ValueRef::emplace(std::string_view alternative) const {
  const auto all = type().alternatives();
  const auto found = std::ranges::find(all, alternative, &Field::name);
  if (found == all.end()) {
    raise(ErrorCode::missing, {type().name(), " has no alternative \"", alternative, "\""});
  }
  return {*found->type, type().emplace(address(), static_cast<std::size_t>(found - all.begin()))};
}

void ValueRef::set_stand_in(Value edited) const {
  if (!edited.type().same_layout(stand_in_type(type()))) {
    raise(ErrorCode::invalid_argument,
          {edited.type().name(), " does not stand in for ", type().name()});
  }
  detail::internals(type()).convert.from(edited.address(), address());
}

bool operator==(ConstValueRef a, ConstValueRef b) {
  return a.type_->same_layout(*b.type_) && a.type_->equal(a.value_, b.value_);
}

std::ostream& operator<<(std::ostream& out, ConstValueRef value) {
  return out << value.type_->to_text(value.value_);
}

Value::Value(const Type& type, const void* original)
    : type_(type.share()),
      box_(detail::boxed(detail::internals(type).ops, type.name(), original)) {}

Value& Value::operator=(Value other) noexcept {
  std::swap(type_, other.type_);
  std::swap(box_, other.box_);
  return *this;
}

}  // namespace tarn
