// JSON text, written so that every number reads back exactly, in a browser too.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <tarn/core/entity.hpp>
#include <tarn/io/output.hpp>

namespace tarn::detail::io {

/// `text` must be UTF-8.
void put_string(Output& out, std::string_view text);
/// Quoted past 2^53, where a reader that has only doubles would round them.
void put_number(Output& out, std::int64_t value);
void put_number(Output& out, std::uint64_t value);
/// The shortest text that gives the same bits. What JSON has no number for is a string.
void put_number(Output& out, float value);
void put_number(Output& out, double value);
/// "7v2", or "null" in quotes.
void put_entity(Output& out, Entity entity);

/// An array or an object that has one item to a line.
class JsonBlock {
 public:
  /// `brackets` is "[]" or "{}".
  JsonBlock(Output& out, std::string_view brackets, std::size_t depth = 1)
      : out_(&out), closer_(brackets[1]), depth_(depth) {
    out.put(brackets[0]);
  }

  /// These start the next item, for the caller to write.
  Output& item();
  Output& member(std::string_view name);
  Output& member(Entity name);
  [[nodiscard]] JsonBlock nest(std::string_view name, std::string_view brackets) {
    return {member(name), brackets, depth_ + 1};
  }

  void close();

 private:
  void new_line(bool comma, std::size_t depth);

  Output* out_;
  char closer_;
  bool empty_ = true;
  std::size_t depth_;
};

}  // namespace tarn::detail::io
