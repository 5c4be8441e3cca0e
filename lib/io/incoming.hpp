// Loading: a file is read and checked into an `Incoming`, and only then put into the ledger.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <tarn/core/function_ref.hpp>
#include <tarn/io/json_document.hpp>
#include <tarn/reflect/schema.hpp>
#include <tarn/state/world.hpp>

#include "catalog.hpp"
#include "contents.hpp"
#include "staged_values.hpp"

namespace tarn::detail::io {

enum class Arrival : std::uint8_t { load, merge };

struct IncomingSection : Section {
  /// The type that the values become: the ledger's, or if `is_new` the file's own.
  KnownType target;
  bool is_new = false;
  StagedValues values;
};

/// It may refer to the bytes of the file.
struct Incoming {
  Schema schema;
  Population population;
  std::vector<IncomingSection> sections;
  std::vector<std::string> absent_resources;
  std::vector<std::string> skipped_types;  ///< those that had values
};

/// What a reader is given.
struct Intake {
  const World& world;
  Arrival arrival;
  Reading& reading;
  const std::string& name;  ///< of the file
};

/// Reads the JSON that both formats have, and has the format's reader fill in the rest.
class HeadReader {
 public:
  /// Fills all of a section but its values, and returns whether it holds anything.
  using ReadRows = FunctionRef<bool(JsonValue, IncomingSection&)>;
  /// It follows `ReadRows` unless the type is skipped.
  using ReadValues = FunctionRef<void(JsonValue, IncomingSection&)>;

  HeadReader(const Intake& intake, JsonValue root, Incoming& file);

  /// The population must have been read.
  void read_sections(ReadRows read_rows, ReadValues read_values);

 private:
  bool find_target(JsonValue key, JsonValue group, const std::vector<KnownType>& known,
                   IncomingSection& section, bool has_contents) const;
  void settle_policy(JsonValue key, IncomingSection& section) const;

  const Intake* intake_;
  JsonValue root_;
  Incoming* file_;
};

/// Throws for a version that this one cannot read.
void check_version(std::uint64_t version, Where where);

/// `bytes` must be aligned to 8.
[[nodiscard]] Incoming read_binary(const Intake& intake, std::string_view bytes);
[[nodiscard]] Incoming read_json(const Intake& intake, std::string_view bytes);

/// In either format. The result may refer to `aligned`, which gets a copy of `bytes` if need be.
[[nodiscard]] Incoming read_save(const Intake& intake, std::string_view bytes,
                                 std::vector<std::uint64_t>& aligned);

void replace_contents(Ledger& ledger, Incoming& file, Reading& reading);
/// Returns the new entities.
std::vector<Entity> add_contents(Ledger& ledger, Incoming& file, Reading& reading);

}  // namespace tarn::detail::io
