// Saving: a view of what a ledger holds, and the two writers of it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <tarn/core/function_ref.hpp>
#include <tarn/io/json_writer.hpp>
#include <tarn/io/output.hpp>
#include <tarn/state/link_table.hpp>
#include <tarn/state/world.hpp>

#include "catalog.hpp"
#include "contents.hpp"
#include "packed_values.hpp"

namespace tarn::detail::io {

struct OutgoingSection : Section {
  const Column* column = nullptr;
  /// The values, if they lie side by side.
  const void* first_value = nullptr;
  const Shape* shape = nullptr;
  Extent extent;

  /// Up to `value_count`.
  [[nodiscard]] const void* value(std::size_t at) const;
};

/// Throws if the program has a type after all that the last load skipped, so that a save would lose
/// its values.
void refuse_types_reflected_too_late(const World& world);

/// It refers to the ledger, which must not change meanwhile.
struct Outgoing {
  /// Throws if a save would lose a value, or one nests too deep.
  Outgoing(const World& world, const Limits& limits);

  std::shared_ptr<const Ledger> part;  ///< what it refers to, if that was made for this save
  Shapes shapes;
  Population population;
  /// By role and then by name, so that a file does not depend on the order of registration.
  std::vector<OutgoingSection> sections;
  /// The types that could be resources, and are not. Sorted.
  std::vector<std::string> absent_resources;

 private:
  /// Returns false for a type that cannot be saved, and throws if that has values.
  bool add(const KnownType& known, bool has_values, bool is_native);
};

/// The JSON that both formats have. The two functions add what only a JSON save has.
void put_head(Output& out, const Outgoing& save, FunctionRef<void(JsonBlock&)> put_population,
              FunctionRef<void(JsonBlock&, const OutgoingSection&)> put_section);

void write_json(const Outgoing& save, Sink sink);
void write_binary(const Outgoing& save, Sink sink);
/// No more than the size of the binary file.
[[nodiscard]] std::size_t least_size(const Outgoing& save) noexcept;
/// Bytes enough for that file, if `write_binary` cannot fail once it has begun to fill those.
[[nodiscard]] std::optional<std::size_t> room_to_write(const Outgoing& save);

}  // namespace tarn::detail::io
