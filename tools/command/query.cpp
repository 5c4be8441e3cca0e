#include <algorithm>
#include <iostream>

#include <tarn/inspect/entity_json.hpp>
#include <tarn/io/json.hpp>
#include <tarn/io/shapes.hpp>
#include <tarn/reflect/relations.hpp>

#include "files.hpp"
#include "matches.hpp"
#include "print.hpp"
#include "subcommand.hpp"

namespace command {
namespace {

namespace by_id = tarn::by_id;

/// `7v0  Health {"current": 40}  Frozen  tarn::ChildOf -> 2v0`
std::string line_for(const tarn::Ledger& ledger, std::span<const tarn::TypeInfo> types,
                     tarn::Entity entity) {
  std::string line = to_string(entity);
  const auto add_value = [&line](const tarn::Type& type, const void* value) {
    if (!tarn::detail::io::is_blank(type)) line.append(" ").append(tarn::to_json({type, value}));
  };
  for (const tarn::TypeInfo& info : types) {
    if (info.is_relation) {
      for (const tarn::Entity target : by_id::targets(ledger, entity, info.id)) {
        line.append("  ").append(info.name).append(" -> ").append(to_string(target));
        add_value(*info.type, by_id::get_link(ledger, entity, info.id, target));
      }
    } else if (const void* value = by_id::try_get(ledger, entity, info.id)) {
      line.append("  ").append(info.name);
      if (!by_id::owns(ledger, entity, info.id)) line += " (inherited)";
      if (!by_id::enabled(ledger, entity, info.id)) line += " (disabled)";
      add_value(*info.type, value);
    }
  }
  return printable(line);
}

struct QueryArguments {
  std::filesystem::path file;
  std::string query;
  std::size_t limit = SIZE_MAX;
  bool count = false;

  void declare(console::Syntax& syntax) {
    syntax.operand("FILE", file);
    syntax.operand("EXPR", query);
    syntax.number("--limit N", {.least = 0, .most = SIZE_MAX}, limit, "only the first N");
    syntax.flag("--count", count, "only how many");
  }
};

int run_query(const QueryArguments& arguments, const Common& common) {
  const tarn::Ledger ledger = read_save(arguments.file);
  std::vector<tarn::Entity> matches = find_matches(ledger, arguments.query);
  const std::size_t total = matches.size();
  matches.resize(std::min(total, arguments.limit));

  if (common.json) {
    const inspect::EntityWriter writer(ledger);
    print_json([&](inspect::JsonObject& json) {
      json.number("total", total);
      if (arguments.count) return;
      json.objects("items", matches, [&writer](inspect::JsonObject& item, tarn::Entity entity) {
        writer.put_entity(item, entity, inspect::Shown::links);
      });
    });
  } else if (arguments.count) {
    std::cout << total << '\n';
  } else {
    const std::vector<tarn::TypeInfo> types = by_id::types(ledger);
    for (const tarn::Entity entity : matches) std::cout << line_for(ledger, types, entity) << '\n';
  }
  return 0;
}

const Registration<QueryArguments, run_query> query_command(
    "query", "the entities that match, with their values");

}  // namespace
}  // namespace command
