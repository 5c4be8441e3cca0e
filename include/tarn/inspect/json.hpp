// The JSON of an answer, written as it goes. Values look as they do in a save.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include <tarn/core/entity.hpp>
#include <tarn/core/function_ref.hpp>
#include <tarn/io/json_writer.hpp>
#include <tarn/reflect/type.hpp>

namespace tarn::detail::inspect {

/// Each call adds a member. Bytes of a name or a text that are not UTF-8 become U+FFFD.
class JsonObject {
 public:
  using Fill = FunctionRef<void(JsonObject&)>;

  /// Writes a whole object, with the members that `fill` adds.
  static void write(io::Output& out, Fill fill, std::size_t depth = 1);

  void null(std::string_view name) { member(name).put("null"); }
  void flag(std::string_view name, bool value) { member(name).put(value ? "true" : "false"); }
  void text(std::string_view name, std::string_view value);
  /// A null handle is null.
  void entity(std::string_view name, Entity value);
  void value(std::string_view name, const Type& type, const void* value);

  template <std::integral Integer>
  void number(std::string_view name, Integer value) {
    using Wide = std::conditional_t<std::is_signed_v<Integer>, std::int64_t, std::uint64_t>;
    io::put_number(member(name), Wide{value});
  }
  template <std::integral Integer>
  void number(std::string_view name, std::optional<Integer> value) {
    value ? number(name, *value) : null(name);
  }

  void object(std::string_view name, Fill fill) { write(member(name), fill, depth_ + 1); }
  /// A list with an object for each item, which `fill(object, item)` fills.
  template <class Range, class FillItem>
  void objects(std::string_view name, const Range& items, const FillItem& fill) {
    io::JsonBlock list(member(name), "[]", depth_ + 1);
    for (const auto& item : items) {
      write(list.item(), [&](JsonObject& object) { fill(object, item); }, depth_ + 2);
    }
    list.close();
  }

  /// For what the calls above cannot write.
  [[nodiscard]] io::Output& member(std::string_view name);
  [[nodiscard]] io::JsonBlock& block() noexcept { return block_; }

 private:
  JsonObject(io::Output& out, std::size_t depth) : block_(out, "{}", depth), depth_(depth) {}

  io::JsonBlock block_;
  std::size_t depth_;
};

/// A whole document, which ends in a line break.
[[nodiscard]] std::string json_object(JsonObject::Fill fill);

}  // namespace tarn::detail::inspect
