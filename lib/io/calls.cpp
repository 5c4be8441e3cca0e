// The public calls: each gets hold of the bytes, and hands them to a reader or a writer.
#include <cstring>
#include <ostream>

#include <tarn/io/json.hpp>
#include <tarn/io/json_schema.hpp>
#include <tarn/io/json_values.hpp>
#include <tarn/io/prefab_files.hpp>
#include <tarn/io/saves.hpp>
#include <tarn/io/text.hpp>
#include <tarn/ledger/ledger.hpp>

#include "bytes.hpp"
#include "files.hpp"
#include "incoming.hpp"
#include "outgoing.hpp"
#include "prefab_file.hpp"

namespace tarn {
namespace {

using namespace detail::io;
using detail::LedgerAccess;
using detail::raise;

Outgoing prepare(const Ledger& ledger, const SaveOptions& options) {
  LedgerAccess::world(ledger).queue.check_idle("save");
  Outgoing save(LedgerAccess::world(ledger));
  if (options.strict && !save.warnings.empty()) {
    raise(ErrorCode::registration, {"cannot save strictly: ", save.warnings.front()});
  }
  return save;
}

void write_as(Format format, const Outgoing& save, Sink sink) {
  if (format == Format::json) return write_json(save, sink);
  write_binary(save, sink);
}

std::string name_or(const LoadOptions& options, std::string_view fallback) {
  return options.name.empty() ? std::string(fallback) : options.name;
}

Report take_in(Ledger& ledger, Arrival arrival, std::string_view bytes, const std::string& name,
               const LoadOptions& options) {
  const detail::World& world = LedgerAccess::world(ledger);
  world.queue.check_idle(arrival == Arrival::load ? "load" : "merge");
  check_file_size(bytes.size(), name, options.limits);
  const bool is_binary = bytes.starts_with(binary_mark.substr(0, 5));
  if (is_binary && reinterpret_cast<std::uintptr_t>(bytes.data()) % alignof(std::uint64_t) != 0) {
    std::vector<std::uint64_t> aligned((bytes.size() / sizeof(std::uint64_t)) + 1);
    std::memcpy(aligned.data(), bytes.data(), bytes.size());
    return take_in(ledger, arrival, chars_at(aligned.data(), bytes.size()), name, options);
  }

  Reading reading(options);
  reading.admit(bytes.size());
  const Intake intake{world, arrival, reading, name};
  Incoming file = is_binary ? read_binary(intake, bytes) : read_json(intake, bytes);
  Report report = reading.take_report();
  if (arrival == Arrival::load) {
    replace_contents(ledger, file, reading);
  } else {
    report.entities = add_contents(ledger, file, reading);
  }
  return report;
}

Report take_in(Ledger& ledger, Arrival arrival, std::istream& in, const LoadOptions& options) {
  const std::string name = name_or(options, "<stream>");
  return take_in(ledger, arrival, read_stream(in, name, options.limits), name, options);
}

Report take_prefab(Ledger& ledger, std::string_view bytes, const std::filesystem::path& path,
                   const LoadOptions& options) {
  LedgerAccess::world(ledger).queue.check_idle("load_prefab");
  check_file_size(bytes.size(), name_or(options, "<prefab>"), options.limits);
  Reading reading(options);
  const Entity prefab = load_prefab_file(ledger, reading, bytes, path);
  Report report = reading.take_report();
  report.entity = prefab;
  return report;
}

}  // namespace

Report save(const Ledger& ledger, const std::filesystem::path& path, const SaveOptions& options) {
  Outgoing contents = prepare(ledger, options);
  const bool named_json = same_but_for_case(path.extension().native(), ".json");
  const Format format = options.format.value_or(named_json ? Format::json : Format::binary);
  replace_file(path, [&](Sink sink) { write_as(format, contents, sink); });
  return {.warnings = std::move(contents.warnings)};
}

Report save(const Ledger& ledger, std::ostream& out, const SaveOptions& options) {
  Outgoing contents = prepare(ledger, options);
  const auto check = [](const std::ostream& stream) {
    if (!stream) raise(ErrorCode::io, {"cannot write the save: its stream has failed"});
  };
  write_as(options.format.value_or(Format::binary), contents, [&](std::string_view bytes) {
    check(out.write(bytes.data(), static_cast<std::streamsize>(bytes.size())));
  });
  check(out.flush());
  return {.warnings = std::move(contents.warnings)};
}

Report save(const Ledger& ledger, std::vector<std::byte>& bytes, const SaveOptions& options) {
  Outgoing contents = prepare(ledger, options);
  const std::size_t expected = rough_size(contents);
  bytes.clear();
  if (bytes.capacity() < expected) bytes.reserve(expected + (expected / 8) + 4096);
  write_as(options.format.value_or(Format::binary), contents, [&bytes](std::string_view more) {
    const std::span<const std::byte> piece = bytes_of(more);
    bytes.insert(bytes.end(), piece.begin(), piece.end());
  });
  return {.warnings = std::move(contents.warnings)};
}

Report load(Ledger& ledger, const std::filesystem::path& path, const LoadOptions& options) {
  return take_in(ledger, Arrival::load, read_file(path, options.limits), path.string(), options);
}

Report load(Ledger& ledger, std::istream& in, const LoadOptions& options) {
  return take_in(ledger, Arrival::load, in, options);
}

Report load(Ledger& ledger, std::span<const std::byte> bytes, const LoadOptions& options) {
  return take_in(ledger, Arrival::load, chars_of(bytes), name_or(options, "<bytes>"), options);
}

Report merge(Ledger& ledger, const std::filesystem::path& path, const LoadOptions& options) {
  return take_in(ledger, Arrival::merge, read_file(path, options.limits), path.string(), options);
}

Report merge(Ledger& ledger, std::istream& in, const LoadOptions& options) {
  return take_in(ledger, Arrival::merge, in, options);
}

Report merge(Ledger& ledger, std::span<const std::byte> bytes, const LoadOptions& options) {
  return take_in(ledger, Arrival::merge, chars_of(bytes), name_or(options, "<bytes>"), options);
}

Report load_prefab(Ledger& ledger, const std::filesystem::path& path, const LoadOptions& options) {
  return take_prefab(ledger, read_file(path, options.limits), path, options);
}

Report load_prefab(Ledger& ledger, std::istream& in, const LoadOptions& options) {
  return take_prefab(ledger, read_stream(in, name_or(options, "<prefab>"), options.limits),
                     options.name, options);
}

Report load_prefab(Ledger& ledger, std::span<const std::byte> bytes, const LoadOptions& options) {
  return take_prefab(ledger, chars_of(bytes), options.name, options);
}

std::string to_json(ConstValueRef value) {
  return Output::gather([value](Output& out) { put_value(out, value.type(), value.address()); });
}

Report from_json(ValueRef value, std::string_view json, const LoadOptions& options) {
  const std::string name = name_or(options, "<json>");
  check_file_size(json.size(), name, options.limits);
  Reading reading(options);
  reading.admit(json.size());
  std::string converted;
  const JsonDocument document(decode_text(json, converted, name), name, options.limits);
  const Type& type = value.type();
  Value edited(type, value.address());
  read_value(reading, document.root(), type, edited.address());

  type.destroy(value.address());
  detail::Undo keep_alive([&] { type.construct(value.address()); });
  type.move(value.address(), edited.address());
  keep_alive.dismiss();
  return reading.take_report();
}

std::string schema_json(const Type& type) {
  SchemaWriter schema;
  schema.add(type);
  return Output::gather([&](Output& out) {
    JsonBlock root(out, "{}");
    schema.put_type(root.member("type"), type);
    schema.put_table(root);
    root.close();
  });
}

}  // namespace tarn
