#include "edits.hpp"

#include <tarn/core/error.hpp>
#include <tarn/io/json.hpp>
#include <tarn/io/json_values.hpp>
#include <tarn/io/text.hpp>

namespace tarn::detail::explorer {
namespace {

void read_whole_body(const Body& body, const Type& type, void* value) {
  body.interpret([&](io::Reading& reading) { io::read_value(reading, body.root(), type, value); });
}

void reset_fields(const Type& type, void* value) {
  const std::string defaults = to_json(default_value(type).ref());
  read_whole_body(Body(defaults), type, value);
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
  const auto fill = [&](void* value) {
    if (exists && call.request.method == "PUT") reset_fields(type, value);
    read_whole_body(body, type, value);
  };
  Value staged = exists && type.can_copy() ? Value(type, destination.current) : default_value(type);
  fill(staged.address());
  call.change([&](Ledger& ledger) {
    if (exists && !type.can_copy()) return destination.modify(ledger, fill);
    destination.set(ledger, by_id::Source::moved(staged.address()));
  });
}

}  // namespace tarn::detail::explorer
