#include <ostream>
#include <string>
#include <utility>

#include <tarn/core/error.hpp>
#include <tarn/reflect/value.hpp>

#include "arguments.hpp"

namespace tarn {

ConstValueRef ConstValueRef::operator[](std::string_view field) const {
  const Field* found = type_->find_field(field);
  if (found == nullptr) {
    detail::raise(ErrorCode::missing, {type_->name(), " has no field \"", field, "\""});
  }
  return {*found->type, found->in(value_)};
}

ConstValueRef ConstValueRef::operator[](std::size_t element) const {
  if (element >= size()) {
    detail::raise(ErrorCode::out_of_range,
                  {type_->name(), " has no element ", std::to_string(element), ": it has ",
                   std::to_string(size())});
  }
  const Type& inner = type_->element();
  return {inner, static_cast<const std::byte*>(type_->data(value_)) + (element * inner.size())};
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
