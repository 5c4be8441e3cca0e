// Saving: a view of what a ledger holds, and the two writers of it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <tarn/core/function_ref.hpp>
#include <tarn/io/json_writer.hpp>
#include <tarn/io/output.hpp>
#include <tarn/state/link_table.hpp>
#include <tarn/state/world.hpp>

#include "contents.hpp"

namespace tarn::detail::io {

struct OutgoingSection : Section {
  const Column* column = nullptr;
  /// The values, if they lie side by side.
  const void* first_value = nullptr;

  /// Up to `value_count`.
  [[nodiscard]] const void* value(std::size_t at) const;
};

/// It refers to the ledger, which must not change meanwhile.
struct Outgoing {
  explicit Outgoing(const World& world);

  Population population;
  /// By role and then by name, so that a file does not depend on the order of registration.
  std::vector<OutgoingSection> sections;
  /// Says of each type that is left out why it is.
  std::vector<std::string> warnings;
};

/// The JSON that both formats have. The two functions add what only a JSON save has.
void put_head(Output& out, const Outgoing& save, FunctionRef<void(JsonBlock&)> put_population,
              FunctionRef<void(JsonBlock&, const OutgoingSection&)> put_section);

void write_json(const Outgoing& save, Sink sink);
void write_binary(const Outgoing& save, Sink sink);
/// About the size of the binary file, without what strings and vectors hold.
[[nodiscard]] std::size_t rough_size(const Outgoing& save);

}  // namespace tarn::detail::io
