#include "edits.hpp"

#include <tarn/core/error.hpp>
#include <tarn/io/json.hpp>
#include <tarn/io/json_names.hpp>
#include <tarn/io/json_values.hpp>
#include <tarn/io/text.hpp>

namespace tarn::detail::explorer {
namespace {

void read_part(const Body& body, io::JsonValue json, const Type& type, void* value) {
  body.interpret([&](io::Reading& reading) { io::read_value(reading, json, type, value); });
}

void read_text(const std::string& text, const Type& type, void* value) {
  const Body body(text);
  read_part(body, body.root(), type, value);
}

/// Whether writing `expected` over the value would leave it as it is.
bool holds(const Body& body, io::JsonValue expected, const Type& type, const void* value) {
  const std::string now = to_json(ConstValueRef(type, value));
  Value probe = type.can_copy() ? Value(type, value) : default_value(type);
  if (!type.can_copy()) read_text(now, type, probe.address());
  read_part(body, expected, type, probe.address());
  return to_json(probe.ref()) == now;
}

/// The member `to`, if the member `from` is still true.
io::JsonValue checked_change(const Body& body, const Type& type, const Destination& destination) {
  std::optional<io::JsonValue> from;
  std::optional<io::JsonValue> to;
  body.interpret([&](io::Reading& reading) {
    io::check_members(reading, body.root(), {"from", "to"});
    from = io::get_member(body.root(), "from");
    to = io::get_member(body.root(), "to");
  });
  if (holds(body, *from, type, destination.current)) return *to;
  throw Refusal(Status::precondition_failed, "changed",
                destination.name + " has changed meanwhile");
}

}  // namespace

Body::Body(std::string_view text) try
    : size_(text.size()), document_(io::decode_text(text, converted_, "body"), "body", Limits{}) {
} catch (const Error& error) {
  throw Refusal(Status::bad_request, "bad_json", io::cause_of(error));
}

void Body::interpret(FunctionRef<void(io::Reading&)> read) const try {
  const LoadOptions options{.strict = true};
  io::Reading reading(options);
  reading.admit(size_);
  read(reading);
} catch (const Error& error) {
  throw Refusal(Status::unprocessable, "bad_value", io::cause_of(error));
}

const Type& described(const Type* type, std::string_view name) {
  if (type != nullptr) return *type;
  throw Refusal(Status::conflict, "not_reflected",
                std::string(name) + " is not reflected, so it has no fields to write");
}

Value default_value(const Type& type) {
  if (type.can_construct()) return Value(type);
  throw Refusal(Status::conflict, "refused", type.name() + " has no default value to start from");
}

void write_value(const Call& call, const Type& type, const Destination& destination) {
  const Body body(call.request.body);
  const bool exists = destination.current != nullptr;
  const io::JsonValue given =
      call.flag("checked") ? checked_change(body, type, destination) : body.root();
  const auto fill = [&](void* value) {
    if (exists && call.request.method == "PUT") {
      read_text(to_json(default_value(type).ref()), type, value);
    }
    read_part(body, given, type, value);
  };
  Value staged = exists && type.can_copy() ? Value(type, destination.current) : default_value(type);
  fill(staged.address());
  call.change((exists ? "change " : "add ") + destination.name, [&](Ledger& ledger) {
    if (exists && !type.can_copy()) return destination.modify(ledger, fill);
    destination.set(ledger, by_id::Source::moved(staged.address()));
  });
}

}  // namespace tarn::detail::explorer
