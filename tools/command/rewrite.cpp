// The commands that read one save and write another.
#include <algorithm>
#include <iostream>

#include <tarn/inspect/stats.hpp>
#include <tarn/io/saves.hpp>
#include <tarn/reflect/pools.hpp>

#include "console/file_names.hpp"
#include "console/numbers.hpp"
#include "files.hpp"
#include "platform.hpp"
#include "print.hpp"
#include "progress.hpp"
#include "subcommand.hpp"

namespace command {
namespace {

struct ConvertArguments {
  std::filesystem::path in;
  std::filesystem::path out;

  void declare(console::Syntax& syntax) {
    syntax.operand("IN", in);
    syntax.operand("OUT", out);
  }
};

struct DedupArguments {
  ConvertArguments files;
  bool pool_plain = false;

  void declare(console::Syntax& syntax) {
    files.declare(syntax);
    syntax.flag("--pool-plain", pool_plain, "also pool the plain components that gain from it");
  }
};

struct Merge {
  std::string name;
  std::size_t pools_before;
  std::size_t pools_after;
};

/// A storage cannot change its kind, but a save loads into either: so this goes through one.
tarn::Ledger with_gainers_pooled(const tarn::Ledger& ledger) {
  const Progress progress("pooling");
  tarn::Ledger pooled;
  for (const auto& storage : inspect::measure(ledger, inspect::Detail::distinct).storages) {
    if (!storage.would_gain_from_pooling()) continue;
    const tarn::TypeInfo& info = storage.info;
    tarn::by_id::register_component(pooled, {.name = info.name,
                                             .type = info.type,
                                             .pooled = true,
                                             .inheritance = info.inheritance,
                                             .on_delete = info.on_delete});
  }
  std::vector<std::byte> bytes;
  tarn::save(ledger, bytes);
  tarn::load(pooled, bytes, {.strict = true, .open_unknown_types = true});
  return pooled;
}

std::vector<Merge> merge_equal_pools(tarn::Ledger& ledger) {
  const Progress progress("merging pools");
  std::vector<Merge> merges;
  for (const tarn::TypeInfo& info : tarn::by_id::types(ledger)) {
    if (!info.comparable) continue;
    const std::size_t gone = tarn::by_id::make_unique(ledger, info.id);
    merges.push_back({info.name, info.pools, info.pools - gone});
  }
  return merges;
}

/// Writes OUT, which may be IN, and reports on it.
void finish(const ConvertArguments& files, const Common& common, const tarn::Ledger& ledger,
            const std::vector<Merge>* merges) {
  const std::filesystem::path& out = files.out;
  const std::optional<std::uintmax_t> bytes_in = size_of(files.in);
  write_save(ledger, out);
  if (is_standard_output(out)) return;
  const std::optional<std::uintmax_t> bytes_out = size_of(out);

  if (common.json) {
    return print_json([&](inspect::JsonObject& json) {
      json.number("entities", ledger.size());
      json.number("bytes_in", bytes_in);
      json.number("bytes_out", bytes_out);
      if (merges == nullptr) return;
      json.objects("components", *merges, [](inspect::JsonObject& item, const Merge& merge) {
        item.text("name", merge.name);
        item.number("pools_before", merge.pools_before);
        item.number("pools_after", merge.pools_after);
      });
    });
  }
  if (!bytes_out) return;
  std::cout << "Wrote " << console::count_of(ledger.size(), "entity") << " to "
            << printable(text_of(out)) << ": " << console::count_of(*bytes_out, "byte")
            << (bytes_in ? ", from " + console::with_commas(*bytes_in) : "") << ".\n";
  if (merges == nullptr) return;
  for (const auto& [name, before, after] : *merges) {
    std::cout << printable(name) << ": " << console::count_of(after, "pool") << ", from "
              << console::with_commas(before) << ".\n";
  }
  if (merges->empty()) std::cout << "No component is pooled.\n";
}

int run_convert(const ConvertArguments& files, const Common& common) {
  console::check_name_of_save(files.out);
  finish(files, common, read_save(files.in, Purpose::rewrite), nullptr);
  return 0;
}

int run_dedup(const DedupArguments& arguments, const Common& common) {
  console::check_name_of_save(arguments.files.out);
  tarn::Ledger ledger = read_save(arguments.files.in, Purpose::rewrite);
  if (arguments.pool_plain) ledger = with_gainers_pooled(ledger);
  const std::vector<Merge> merges = merge_equal_pools(ledger);
  finish(arguments.files, common, ledger, &merges);
  return 0;
}

const Registration<ConvertArguments, run_convert> convert_command(
    "convert", "write a save: JSON if OUT ends in .json, otherwise binary");
const Registration<DedupArguments, run_dedup> dedup_command(
    "dedup", "merge the pools that have equal values");

}  // namespace
}  // namespace command
