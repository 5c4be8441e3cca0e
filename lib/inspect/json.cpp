#include <algorithm>

#include <tarn/inspect/json.hpp>
#include <tarn/io/json_values.hpp>
#include <tarn/io/text.hpp>

namespace tarn::detail::inspect {
namespace {

std::string as_utf8(std::string_view bytes) {
  std::string text;
  while (!bytes.empty()) {
    const std::size_t length = io::utf8_length(bytes);
    text += length != 0 ? bytes.substr(0, length) : "\xEF\xBF\xBD";
    bytes.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return text;
}

}  // namespace

void JsonObject::write(io::Output& out, Fill fill, std::size_t depth) {
  JsonObject object(out, depth);
  fill(object);
  object.block_.close();
}

io::Output& JsonObject::member(std::string_view name) {
  return io::is_utf8(name) ? block_.member(name) : block_.member(as_utf8(name));
}

void JsonObject::text(std::string_view name, std::string_view value) {
  io::put_string(member(name), as_utf8(value));
}

void JsonObject::entity(std::string_view name, Entity value) {
  value ? io::put_entity(member(name), value) : null(name);
}

void JsonObject::value(std::string_view name, const Type& type, const void* value) {
  io::put_value(member(name), type, value);
}

std::string json_object(JsonObject::Fill fill) {
  return io::Output::gather([fill](io::Output& out) {
    JsonObject::write(out, fill);
    out.put('\n');
  });
}

}  // namespace tarn::detail::inspect
