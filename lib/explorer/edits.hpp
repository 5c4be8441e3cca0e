// From the body of a request to a value. All of it is read before the ledger hears of any.
#pragma once

#include <string>
#include <string_view>

#include <tarn/core/function_ref.hpp>
#include <tarn/io/json_document.hpp>
#include <tarn/reflect/components.hpp>
#include <tarn/reflect/value.hpp>

#include "call.hpp"

namespace tarn::detail::explorer {

/// Parsed JSON. Refusals name the place in it.
class Body {
 public:
  explicit Body(std::string_view text);

  [[nodiscard]] io::JsonValue root() const noexcept { return document_.root(); }
  /// Runs `read`, for which any warning is a refusal.
  void interpret(FunctionRef<void(io::Reading&)> read) const;

 private:
  std::size_t size_;
  std::string converted_;
  io::JsonDocument document_;
};

/// Refuses a null `type`: that of a C++ type which is not reflected.
[[nodiscard]] const Type& described(const Type* type, std::string_view name);

/// Refuses a type that has none.
[[nodiscard]] Value default_value(const Type& type);

/// Where an edited value goes.
struct Destination {
  std::string name;
  const void* current;  ///< null if there is no value yet
  FunctionRef<void(Ledger&, by_id::Source)> set;
  /// For a value that cannot be copied, and so is edited where it is.
  FunctionRef<void(Ledger&, const by_id::Edit&)> modify;
};

/// PATCH keeps the fields that the body leaves out, and PUT gives them their defaults. Both keep
/// the members that the type's description leaves out. With the parameter `checked`, the body is
/// `{"from", "to"}`, and is refused unless the fields that `from` gives have those values.
void write_value(const Call& call, const Type& type, const Destination& destination);

}  // namespace tarn::detail::explorer
