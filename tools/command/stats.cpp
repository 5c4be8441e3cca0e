#include <algorithm>
#include <iostream>

#include <tarn/inspect/stats.hpp>

#include "console/numbers.hpp"
#include "console/table.hpp"
#include "files.hpp"
#include "print.hpp"
#include "progress.hpp"
#include "subcommand.hpp"

namespace command {
namespace {

using console::count_of;
using console::with_commas;

std::string cell(std::optional<std::size_t> number) { return number ? with_commas(*number) : "-"; }

std::string signed_cell(std::optional<std::int64_t> number) {
  if (!number) return "-";
  const std::string sign = *number < 0 ? "-" : "";
  return sign + with_commas(static_cast<std::size_t>(std::abs(*number)));
}

void print_storages(const inspect::Stats& stats) {
  constexpr console::Align right = console::Align::right;
  console::Table table({{"storage"},
                        {"count", right},
                        {"bytes", right},
                        {"spare", right},
                        {"pools", right},
                        {"distinct", right},
                        {"pooling saves", right},
                        {"could save", right},
                        {"name"}});
  for (const auto& [info, pooling_saves, distinct, could_save] : stats.storages) {
    table.add({std::string(inspect::storage_name(info)), with_commas(info.count),
               with_commas(info.bytes), with_commas(info.spare),
               info.pooled ? with_commas(info.pools) : "-", cell(distinct),
               signed_cell(pooling_saves), cell(could_save), printable(info.name)});
  }
  if (!stats.storages.empty()) std::cout << '\n' << table;
}

void print_advice(const inspect::Stats& stats) {
  std::cout << '\n';
  for (const auto& [info, pooling_saves, distinct, could_save] : stats.storages) {
    if (could_save.value_or(0) == 0) continue;
    std::cout << printable(info.name)
              << (info.pooled ? " has equal pools, which `tarn dedup` merges: "
                              : " would gain from pooling: ")
              << count_of(*distinct, "distinct value") << " in "
              << with_commas(info.pooled ? info.pools : info.count) << ", about "
              << count_of(*could_save, "byte") << " less.\n";
  }
  if (std::ranges::none_of(stats.storages, &inspect::StorageStats::would_gain_from_pooling)) {
    std::cout << "No plain component would gain from pooling.\n";
  }
}

struct StatsArguments {
  std::filesystem::path file;

  void declare(console::Syntax& syntax) { syntax.operand("FILE", file); }
};

int run_stats(const StatsArguments& arguments, const Common& common) {
  tarn::Ledger ledger = read_save(arguments.file);
  const inspect::Stats stats = with_progress("comparing values", [&ledger] {
    ledger.shrink_to_fit();
    return inspect::measure(ledger, inspect::Detail::distinct);
  });
  if (common.json) {
    print_json([&stats](inspect::JsonObject& json) { inspect::put_stats(json, stats); });
    return 0;
  }
  std::cout << count_of(stats.entities, "entity");
  if (stats.disabled + stats.prefabs != 0) {
    std::cout << " (" << with_commas(stats.disabled) << " disabled, "
              << count_of(stats.prefabs, "prefab") << ')';
  }
  std::cout << " in " << count_of(stats.bytes, "byte") << " of memory, " << with_commas(stats.spare)
            << " of them spare.\n";
  print_storages(stats);
  print_advice(stats);
  return 0;
}

const Registration<StatsArguments, run_stats> stats_command(
    "stats", "the entities, bytes and pools of each component,\nand what pooling would save");

}  // namespace
}  // namespace command
