#include <algorithm>
#include <iostream>

#include <tarn/inspect/ids.hpp>
#include <tarn/inspect/names.hpp>
#include <tarn/io/json.hpp>
#include <tarn/io/text.hpp>
#include <tarn/reflect/pools.hpp>

#include "console/numbers.hpp"
#include "console/table.hpp"
#include "files.hpp"
#include "print.hpp"
#include "subcommand.hpp"

namespace command {
namespace {

using tarn::by_id::PoolInfo;

struct PoolsArguments {
  std::filesystem::path file;
  std::string type;
  std::size_t limit = SIZE_MAX;

  void declare(console::Syntax& syntax) {
    syntax.operand("FILE", file);
    syntax.operand("TYPE", type);
    syntax.number("--limit N", {.least = 0, .most = SIZE_MAX}, limit, "only the N largest");
  }
};

tarn::TypeInfo find_pooled(const tarn::Ledger& ledger, std::string_view name) try {
  const inspect::TypeNames names(ledger);
  const tarn::TypeInfo& type = names.find(name, inspect::Among::components_and_relations);
  if (type.pooled) return type;
  std::string pooled;
  for (const tarn::TypeInfo& other : names.all()) {
    if (other.pooled) pooled.append(pooled.empty() ? "" : ", ").append(other.name);
  }
  throw UsageError(type.name + " is not pooled" +
                   (pooled.empty() ? ", nor is any component of this save" : "; try " + pooled));
} catch (const tarn::Error& error) {
  throw UsageError(tarn::detail::io::cause_of(error));
}

std::string state_of(const PoolInfo& pool) {
  if (pool.pinned) return "pinned";
  return pool.interned ? "interned" : "-";
}

void print_pools(const tarn::TypeInfo& type, const std::vector<PoolInfo>& pools) {
  std::cout << printable(type.name) << " has " << console::count_of(type.pools, "pool") << " for "
            << console::count_of(type.count, "entity") << ".\n";
  if (pools.empty()) return;
  console::Table table({{"size", console::Align::right}, {"pool"}, {"state"}, {"value"}});
  for (const PoolInfo& pool : pools) {
    table.add({console::with_commas(pool.size), inspect::pool_name(pool.id), state_of(pool),
               printable(tarn::to_json({*type.type, pool.value}))});
  }
  std::cout << '\n' << table;
}

int run_pools(const PoolsArguments& arguments, const Common& common) {
  const tarn::Ledger ledger = read_save(arguments.file);
  const tarn::TypeInfo type = find_pooled(ledger, arguments.type);
  std::vector<PoolInfo> pools = tarn::by_id::pools(ledger, type.id);
  std::ranges::sort(pools, [](const PoolInfo& a, const PoolInfo& b) {
    return a.size != b.size ? a.size > b.size : a.id < b.id;
  });
  pools.resize(std::min(pools.size(), arguments.limit));

  if (!common.json) {
    print_pools(type, pools);
    return 0;
  }
  print_json([&](inspect::JsonObject& json) {
    json.number("total", type.pools);
    json.objects("items", pools, [&type](inspect::JsonObject& item, const PoolInfo& pool) {
      item.text("id", inspect::pool_name(pool.id));
      item.number("size", pool.size);
      item.flag("pinned", pool.pinned);
      item.flag("interned", pool.interned);
      item.value("value", *type.type, pool.value);
    });
  });
  return 0;
}

const Registration<PoolsArguments, run_pools> pools_command(
    "pools", "a component's pools with their values, largest first");

}  // namespace
}  // namespace command
