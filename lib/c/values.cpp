#include <string>
#include <utility>

#include <tarn/c/values.h>
#include <tarn/reflect/registry.hpp>
#include <tarn/reflect/value.hpp>

#include "boundary.hpp"

namespace tarn::c {
namespace {

tarn_value value_for_c(ConstValueRef value) noexcept {
  return {&value.type(),
          const_cast<void*>(value.address())};  // NOLINT(*-const-cast): C has one kind
}

/// Runs `call` on a value, unless that is the result of a failure, whose error then stands.
template <class Call>
tarn_status with_value(tarn_value value, const Call& call) noexcept {
  if (value.address == nullptr && tarn_last_status() != TARN_OK) return tarn_last_status();
  return status_of([&] {
    call(ValueRef(*static_cast<const Type*>(given(value.type, "the value")),
                  given(value.address, "the value")));
  });
}

template <class Call>
tarn_value part_from(tarn_value value, const Call& call) noexcept {
  tarn_value part{};
  with_value(value, [&](ValueRef whole) { part = value_for_c(call(whole)); });
  return part;
}

Scalar scalar_from(const tarn_scalar& scalar) {
  switch (scalar.kind) {
    case TARN_SCALAR_BOOL:
      return scalar.boolean;
    case TARN_SCALAR_SIGNED:
      return scalar.integer;
    case TARN_SCALAR_UNSIGNED:
      return scalar.natural;
    case TARN_SCALAR_REAL:
      return scalar.real;
    case TARN_SCALAR_TEXT:
      given(scalar.text, "the text");
      return scalar.length != 0 ? std::string(scalar.text, scalar.length)
                                : std::string(scalar.text);
    case TARN_SCALAR_ENTITY:
      return from_c(scalar.entity);
    default:
      detail::raise(ErrorCode::invalid_argument, {"a scalar's kind is unknown"});
  }
}

tarn_scalar scalar_for_c(Scalar scalar) {
  thread_local std::string text;
  tarn_scalar out{};
  out.kind = static_cast<tarn_scalar_kind>(scalar.index());
  if (const auto* held = std::get_if<bool>(&scalar)) out.boolean = *held;
  if (const auto* held = std::get_if<std::int64_t>(&scalar)) out.integer = *held;
  if (const auto* held = std::get_if<std::uint64_t>(&scalar)) out.natural = *held;
  if (const auto* held = std::get_if<double>(&scalar)) out.real = *held;
  if (const auto* held = std::get_if<Entity>(&scalar)) out.entity = to_c(*held);
  if (auto* held = std::get_if<std::string>(&scalar)) {
    text = std::move(*held);
    out.text = text.c_str();
    out.length = text.size();
  }
  return out;
}

ConstValueRef found_in(ValueRef map, const tarn_scalar& key) {
  if (const auto found = map.find(scalar_from(key))) return *found;
  detail::raise(ErrorCode::missing, {"this ", map.type().name(), " does not have that key"});
}

}  // namespace

extern "C" {

tarn_value tarn_value_of(const tarn_ledger* ledger, tarn_id id, const void* address) {
  if (address == nullptr && tarn_last_status() != TARN_OK) return {};
  return result_of([&] {
    const Type* type = by_id::type(ledger_at(ledger), ComponentId{id});
    if (type != nullptr) return value_for_c({*type, given(address, "the address")});
    detail::raise(ErrorCode::registration,
                  {by_id::info(ledger_at(ledger), ComponentId{id}).name, " is not reflected"});
  });
}

tarn_status tarn_value_read(tarn_value value, tarn_scalar* out) {
  return with_value(value,
                    [&](ValueRef own) { *given(out, "the result") = scalar_for_c(own.read()); });
}

tarn_status tarn_value_write(tarn_value value, tarn_scalar scalar) {
  return with_value(value, [&](ValueRef own) { own.write(scalar_from(scalar)); });
}

tarn_value tarn_value_field(tarn_value value, const char* name) {
  return part_from(value, [&](ValueRef own) { return own[given(name, "the name")]; });
}

size_t tarn_value_size(tarn_value value) {
  std::size_t size = 0;
  with_value(value, [&](ValueRef own) { size = own.size(); });
  return size;
}

tarn_value tarn_value_element(tarn_value sequence, size_t index) {
  return part_from(sequence, [&](ValueRef own) { return own[index]; });
}

tarn_status tarn_value_resize(tarn_value sequence, size_t size) {
  return with_value(sequence, [&](ValueRef own) { own.resize(size); });
}

tarn_status tarn_value_each(tarn_value map, tarn_entry_action action, void* context) {
  return with_value(map, [&](ValueRef own) {
    given(action, "the action");
    for (const auto [key, value] : own.type().entries(own.address())) {
      const tarn_value mapped =
          value != nullptr ? tarn_value{&own.type().element(), value} : tarn_value{};
      const tarn_status status = action(value_for_c({own.type().key(), key}), mapped, context);
      if (status == TARN_STOP) return;
      check_callback(status);
    }
  });
}

tarn_value tarn_value_find(tarn_value map, tarn_scalar key) {
  return part_from(map, [&](ValueRef own) { return found_in(own, key); });
}

tarn_value tarn_value_insert(tarn_value map, tarn_scalar key) {
  return part_from(map, [&](ValueRef own) {
    own.insert(scalar_from(key));
    return found_in(own, key);
  });
}

bool tarn_value_erase(tarn_value map, tarn_scalar key) {
  bool erased = false;
  with_value(map, [&](ValueRef own) { erased = own.erase(scalar_from(key)); });
  return erased;
}

const char* tarn_value_held(tarn_value variant) {
  const char* name = nullptr;
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): it is all of a string
  with_value(variant, [&](ValueRef own) { name = own.held().data(); });
  return name;
}

tarn_value tarn_value_emplace(tarn_value variant, const char* alternative) {
  return part_from(variant,
                   [&](ValueRef own) { return own.emplace(given(alternative, "the name")); });
}

tarn_status tarn_value_stand_in(tarn_value value, bool edits, tarn_value_action action,
                                void* context) {
  return with_value(value, [&](ValueRef own) {
    Value stand_in = own.stand_in();
    check_callback(given(action, "the action")(value_for_c(stand_in.ref()), context));
    if (edits) own.set_stand_in(std::move(stand_in));
  });
}

}  // extern "C"
}  // namespace tarn::c
