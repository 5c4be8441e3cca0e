// Where C meets C++: arguments are checked, and exceptions become a status and a message.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

#include <tarn/c/bridge.hpp>
#include <tarn/c/calls.h>
#include <tarn/core/function_ref.hpp>
#include <tarn/ledger/ledger.hpp>
#include <tarn/reflect/components.hpp>

namespace tarn::c {

/// Runs `call`, and records how it ended for this thread.
tarn_status status_of(FunctionRef<void()> call) noexcept;

/// The same for a call with a result, which is `failed` if it throws.
template <class Call, class Result = std::invoke_result_t<Call>>
Result result_of(const Call& call, std::type_identity_t<Result> failed = {}) noexcept {
  status_of([&] { failed = call(); });
  return failed;
}

template <class Call>
tarn_entity entity_of(const Call& call) noexcept {
  return to_c(result_of(call));
}

template <class Call>
tarn_id id_from(const Call& call) noexcept {
  return static_cast<tarn_id>(result_of(call, ComponentId{TARN_NONE}));
}

/// Throws if a callback has failed.
void check_callback(tarn_status status);

[[noreturn]] void raise_null(std::string_view what);

/// Throws if it is null.
template <class T>
T* given(T* pointer, std::string_view what) {
  if (pointer == nullptr) raise_null(what);
  return pointer;
}

inline Ledger& ledger_at(tarn_ledger* ledger) { return from_c(given(ledger, "the ledger")); }
inline const Ledger& ledger_at(const tarn_ledger* ledger) {
  return from_c(given(ledger, "the ledger"));
}

/// It may be null if it is empty.
template <class T>
std::span<T> array_at(T* first, std::size_t count) {
  return {count != 0 ? given(first, "an array") : nullptr, count};
}

/// Writes as many as fit, and returns how many there are.
template <class Range, class Out>
std::size_t list_into(const Range& all, Out* out, std::size_t capacity) {
  const std::span<Out> room = array_at(out, capacity);
  auto next = all.begin();
  for (std::size_t at = 0; at < room.size() && next != all.end(); ++at, ++next)
    room[at] = to_c(*next);
  return all.size();
}

[[nodiscard]] std::vector<by_id::Item> items_at(const tarn_item* items, std::size_t count);
[[nodiscard]] by_id::Edit edit_with(tarn_edit edit, void* context);

/// The component of a type, which is registered if need be.
[[nodiscard]] ComponentId use_type(Ledger& ledger, const tarn_type* type);
/// The same, or nothing if it is not registered.
[[nodiscard]] std::optional<ComponentId> find_type(const Ledger& ledger, const tarn_type* type);

}  // namespace tarn::c
