// What the calls on files take and return.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <tarn/core/entity.hpp>

namespace tarn {

enum class Format : std::uint8_t { binary, json };

/// What a file may ask of a reader. One that passes a limit is refused with
/// `ErrorCode::out_of_range`, and the message names the member to raise.
struct Limits {
  /// The size of one file. JSON cannot pass 4 GiB, whatever this says.
  std::uint64_t file_bytes = std::uint64_t{16} << 30U;
  /// How deep values, and the children and bases of a prefab, may nest. Each level takes stack.
  std::size_t depth = 128;
  /// Entity slots, vacant ones included; also the entities that a prefab file makes.
  std::size_t entities = std::size_t{1} << 28U;
  std::size_t types = std::size_t{1} << 14U;
  /// In a file's schema: the fields of a struct, the names of an enum, the empty parts of a value.
  std::size_t fields = std::size_t{1} << 14U;
  /// One value of a type that a file defines, without what its strings and vectors hold.
  std::size_t value_bytes = std::size_t{16} << 20U;
  /// What a file claims may take `memory_bytes`, plus `memory_per_byte` for each byte of the file.
  std::uint64_t memory_bytes = std::uint64_t{64} << 20U;
  std::uint64_t memory_per_byte = 512;
  /// Warnings past this many are left out of the report, which says so.
  std::size_t warnings = 100;
};

struct SaveOptions {
  /// By default JSON for a path that ends in `.json`, and otherwise binary.
  std::optional<Format> format{};
  /// Throw, and write nothing, where there would be a warning. A save has none: it is whole, or it
  /// is refused.
  bool strict = false;
  /// Those of the `load` that must be able to open it.
  Limits limits{};
  /// Save just these and their descendants, as `Ledger::copy_from` gives them to a new ledger.
  std::optional<std::vector<Entity>> only{};
};

struct LoadOptions {
  /// Throw, and change nothing, where there would be a warning.
  bool strict = false;
  /// Register the types of a save that the ledger lacks as run-time types, rather than skip them.
  bool open_unknown_types = false;
  /// What errors call a stream or bytes. A prefab's `base` is looked for beside it.
  std::string name{};
  Limits limits{};
};

struct Report {
  /// What was left out or skipped, each cause once.
  std::vector<std::string> warnings{};
  /// From `load_prefab`: the prefab.
  Entity entity{};
  /// From `merge`: the new handles, in the order of the file's.
  std::vector<Entity> entities{};
};

/// Text, for the calls that read bytes. A bare string would be taken for a path.
[[nodiscard]] inline std::span<const std::byte> bytes_of(std::string_view text) noexcept {
  return std::as_bytes(std::span(text));
}

}  // namespace tarn
