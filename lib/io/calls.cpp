// The public calls: each gets hold of the bytes, and hands them to a reader or a writer.
#include <algorithm>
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
#include "rehearsal.hpp"

namespace tarn {
namespace {

using namespace detail::io;
using detail::LedgerAccess;
using detail::raise;

Outgoing prepare(const Ledger& ledger, Format format, const SaveOptions& options) {
  const detail::World& whole = LedgerAccess::world(ledger);
  whole.queue.check_idle("save");
  refuse_types_reflected_too_late(whole);
  const auto part = options.only ? std::make_shared<Ledger>() : nullptr;
  if (part) {
    copy_entities(LedgerAccess::world(*part), whole, *options.only, {}, detail::CopyFor::saving);
  }
  const detail::World& world = part ? LedgerAccess::world(*part) : whole;
  Outgoing save(world, options.limits);
  save.part = part;
  if (part) save.absent_resources.clear();
  check_loadable(world, save, format, options.limits);
  return save;
}

std::string name_or(const LoadOptions& options, std::string_view fallback) {
  return options.name.empty() ? std::string(fallback) : options.name;
}

Report take_in(Ledger& ledger, Arrival arrival, std::string_view bytes, const std::string& name,
               const LoadOptions& options) {
  const detail::World& world = LedgerAccess::world(ledger);
  world.queue.check_idle(arrival == Arrival::load ? "load" : "merge");
  Reading reading(options);
  std::vector<std::uint64_t> aligned;
  Incoming file = read_save({world, arrival, reading, name}, bytes, aligned);
  std::vector<Entity> added;
  arrival == Arrival::load ? replace_contents(ledger, file, reading)
                           : void(added = add_contents(ledger, file, reading));
  Report report = reading.take_report();
  report.entities = std::move(added);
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
  const bool named_json = same_but_for_case(text_of(path.extension()), ".json");
  const Format format = options.format.value_or(named_json ? Format::json : Format::binary);
  const Outgoing contents = prepare(ledger, format, options);
  replace_file(path, [&](Sink sink) { write_save(contents, format, options.limits, sink); });
  return {};
}

Report save(const Ledger& ledger, std::ostream& out, const SaveOptions& options) {
  const Format format = options.format.value_or(Format::binary);
  const Outgoing contents = prepare(ledger, format, options);
  const auto check = [](const std::ostream& stream) {
    if (!stream) raise(ErrorCode::io, {"cannot write the save: its stream has failed"});
  };
  const QuietPipes quiet;
  write_save(contents, format, options.limits, [&](std::string_view bytes) {
    check(out.write(bytes.data(), static_cast<std::streamsize>(bytes.size())));
  });
  check(out.flush());
  return {};
}

Report save(const Ledger& ledger, std::vector<std::byte>& bytes, const SaveOptions& options) {
  const Format format = options.format.value_or(Format::binary);
  const Outgoing contents = prepare(ledger, format, options);
  // The old save is written over only where nothing is left that could fail.
  const auto room = format == Format::binary ? room_to_write(contents) : std::nullopt;
  const bool in_place = room && *room <= options.limits.file_bytes;
  std::vector<std::byte> fresh;
  std::vector<std::byte>& target = in_place ? bytes : fresh;
  const std::size_t wanted = in_place ? *room : std::max(bytes.size(), least_size(contents));
  if (target.capacity() < wanted) target.reserve(wanted + (wanted / 8));
  bool started = false;
  write_save(contents, format, options.limits, [&](std::string_view more) {
    if (!std::exchange(started, true)) target.clear();
    const std::span<const std::byte> piece = bytes_of(more);
    target.insert(target.end(), piece.begin(), piece.end());
  });
  if (!in_place) bytes = std::move(fresh);
  return {};
}

Report load(Ledger& ledger, const std::filesystem::path& path, const LoadOptions& options) {
  return take_in(ledger, Arrival::load, read_file(path, options.limits), text_of(path), options);
}

Report load(Ledger& ledger, std::istream& in, const LoadOptions& options) {
  return take_in(ledger, Arrival::load, in, options);
}

Report load(Ledger& ledger, std::span<const std::byte> bytes, const LoadOptions& options) {
  return take_in(ledger, Arrival::load, chars_of(bytes), name_or(options, "<bytes>"), options);
}

Report merge(Ledger& ledger, const std::filesystem::path& path, const LoadOptions& options) {
  return take_in(ledger, Arrival::merge, read_file(path, options.limits), text_of(path), options);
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
                     path_of(options.name), options);
}

Report load_prefab(Ledger& ledger, std::span<const std::byte> bytes, const LoadOptions& options) {
  return take_prefab(ledger, chars_of(bytes), path_of(options.name), options);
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
  Value edited(type, type.can_copy() ? value.address() : nullptr);
  read_value(reading, document.root(), type, edited.address());
  if (!type.can_copy()) {  // that was a trial, on a default value
    read_value(reading, document.root(), type, value.address());
    return reading.take_report();
  }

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
