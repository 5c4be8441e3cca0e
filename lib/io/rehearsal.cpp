#include "rehearsal.hpp"

#include <algorithm>

#include <tarn/io/json_names.hpp>
#include <tarn/io/json_schema.hpp>
#include <tarn/io/text.hpp>

#include "files.hpp"
#include "incoming.hpp"

namespace tarn::detail::io {
namespace {

void read_schema_back(const Outgoing& save, Reading& reading) {
  SchemaWriter writer;
  for (const Section& section : save.sections) writer.add(*section.type);
  const std::string text = Output::gather([&](Output& out) {
    JsonBlock root(out, "{}");
    writer.put_table(root);
    JsonBlock group = root.nest("sections", "[]");
    for (const Section& section : save.sections) {
      group.item().put("[");  // as deep as in a save
      writer.put_type(out, *section.type);
      out.put("]");
    }
    group.close();
    root.close();
  });
  const JsonDocument document(text, std::string(), reading.limits());
  Schema schema;
  SchemaReader reader(reading, schema, find_member(document.root(), "types"));
  for (const JsonValue type : get_member(document.root(), "sections").items()) {
    static_cast<void>(reader.read_type(*type.items()));
  }
}

/// Claims no less than either reader would, on the word of a file that is no larger than either.
void claim_as_a_reader(const Outgoing& save, Reading& reading) {
  const auto where = [] { return std::string(); };
  const std::size_t slots = save.population.slots.size();
  reading.admit(slots / 32);
  for (const OutgoingSection& section : save.sections) {
    reading.admit((section.rows.size() / 32) + (section.extent.bytes / 8));
  }
  read_schema_back(save, reading);
  reading.claim(where, slots, 16);
  for (const OutgoingSection& section : save.sections) {
    const std::size_t weight = section.shape->weight;
    for (const Indices* list :
         {&section.rows, &section.targets, &section.disabled, &section.timed}) {
      claim_index(reading, where, list->size(), slots);
      reading.claim(where, list->size(), 2 * sizeof(std::uint32_t));
    }
    reading.claim(where, section.layout.pools.size() + section.layout.vacant.size(), 32 + weight);
    reading.claim(where, section.value_count(), weight);
    reading.claim(where, 1, section.extent.memory + section.extent.bytes);
  }
}

/// It errs on the side of false.
bool surely_loads(const Outgoing& save, Format format, const Limits& limits) {
  // JSON has a save's own objects around a value, and may have two brackets for each of its levels.
  const auto nests_within = [&](const OutgoingSection& section) {
    return format == Format::binary || (2 * section.extent.depth) + 6 <= limits.depth;
  };
  if (limits.depth < 6 || !std::ranges::all_of(save.sections, nests_within) ||
      save.sections.size() + save.absent_resources.size() > limits.types ||
      save.population.slots.size() > limits.entities) {
    return false;
  }
  try {
    const LoadOptions options{.limits = limits};
    Reading reading(options);
    claim_as_a_reader(save, reading);
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

void check_loadable(const World& world, const Outgoing& save, Format format, const Limits& limits) {
  const std::string name = "cannot save what would not load";
  if (format == Format::binary) check_file_size(least_size(save), name, limits);
  if (surely_loads(save, format, limits)) return;
  std::string bytes;
  write_save(save, format, limits, [&bytes](std::string_view more) { bytes += more; });
  const LoadOptions options{.limits = limits};
  Reading reading(options);
  std::vector<std::uint64_t> aligned;
  static_cast<void>(read_save({world, Arrival::load, reading, name}, bytes, aligned));
}

void write_save(const Outgoing& save, Format format, const Limits& limits, Sink sink) {
  const std::string name = "cannot save what would not load";
  std::uint64_t size = 0;
  std::uint64_t values = 1;
  const auto checking_sink = [&](std::string_view bytes) {
    check_file_size(size += bytes.size(), name, limits);
    if (format == Format::json) {
      // One of these comes before each name and each value.
      for (const char c : bytes) values += c == ',' || c == ':' || c == '[' || c == '{' ? 1U : 0U;
      JsonDocument::check_size(size, values, name);
    }
    sink(bytes);
  };
  format == Format::json ? write_json(save, checking_sink) : write_binary(save, checking_sink);
}

}  // namespace tarn::detail::io
