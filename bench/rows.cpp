// Every row, with its targets. To add one, list it here and define its sides in sides/.
#include "harness/row.hpp"
#include "harness/sweep.hpp"

namespace tarn::bench {

// clang-format off
namespace {

std::vector<Row> living_rows() {
  return {
      {.id = "living_systems", .title = "the five systems, against EnTT with groups",
       .must_floor = 1.8, .goal_floor = 1.1},
      {.id = "living_frame", .title = "the whole frame, with 1% of the entities replaced",
       .must_floor = 3.3, .goal_floor = 1.6},
  };
}

/// With the living world, what a user decides by.
std::vector<Row> everyday_rows() {
  return {
      {.id = "create", .title = "create with 2 components, one by one",
       .must = 1.1, .goal = 1.5},
      {.id = "destroy", .title = "destroy in random order, 2 types",
       .must = 1.3, .goal = 2},
      {.id = "add_remove", .title = "add, then remove, a component",
       .must = 1.3, .goal = 2},
      {.id = "get", .title = "checked get in random order, of entities made in order",
       .must = 1.5, .goal = 3},
      {.id = "join2", .title = "join 2, same order, kept query, against a view",
       .peers = {"view"}, .must = 2.5, .must_floor = 1.3, .goal_floor = 1.1},
      {.id = "join2_group", .title = "the same against an owning group",
       .workload = "join2", .peers = {"group"}, .must = 1.5, .goal_floor = 1.1},
      {.id = "pool_iterate", .title = "iterate Position with Material, against a view",
       .peers = {"copies", "index"}, .must = 1.6, .goal = 3},
      {.id = "listen_set", .title = "replace with one listener, against a signal",
       .must = 0.6, .goal = 1},
      {.id = "checkpoint", .title = "`checkpoint` + `restore`, against copying the same bytes",
       .peers = {"copy"}, .must = 0.5, .goal = 0.9},
      {.id = "defence", .title = "a frame of the tower defence, per creep, against owning groups",
       .peers = {"groups"}, .must = 1.5},
  };
}

std::vector<Row> other_world_rows() {
  return {
      {.id = "living_calm", .title = "the frame with 0.1% replaced",
       .must_floor = 1.9, .goal_floor = 1.2},
      {.id = "living_busy", .title = "with 10% replaced",
       .must_floor = 4.4, .goal_floor = 2.5},
      {.id = "living_kinds", .title = "with 1% replaced, and 16 kinds"},
      {.id = "living_fire", .title = "with 1% replaced, and 1% gaining or losing a component"},
      {.id = "living_shared", .title = "with 1% replaced, and a pooled term"},
      {.id = "living_pools", .title = "`each_pool` over 100 pools, with `RowOrder::by_pool`",
       .peers = {}, .must_floor = 2.5, .goal_floor = 1.3},
      {.id = "living_half", .title = "the frame with 50% replaced, against no `end_frame`",
       .peers = {"unaligned"}, .must = 1 / 1.2},
      {.id = "own_types", .title = "a frame where no two entities are alike, against the same",
       .peers = {"unaligned"}, .must = 1 / 1.2},
      {.id = "order_by", .title = "`order_by` after 1% of the keys changed, against `std::sort`",
       .peers = {"std::sort"}},
  };
}

/// A job that is quadratic has 0.1 of the speed of its tenths; the rest is room for the caches.
std::vector<Row> scaling_rows() {
  std::vector<Row> rows{
      {.id = "scale_first", .title = "drain a query by `empty` and its first match"},
      {.id = "scale_related", .title = "the same after `related_to`"},
      {.id = "scale_heirs", .title = "a query and `in_pool` for five heirs, among other instances"},
      {.id = "scale_bases", .title = "a query over one chain of bases"},
      {.id = "scale_listeners", .title = "connect, then disconnect, listeners"},
      {.id = "scale_reload", .title = "drop a run-time type and register it with a new layout"},
      {.id = "scale_dag", .title = "link a random acyclic graph, 3 links a node"},
      {.id = "scale_chain", .title = "insert into the middle of an acyclic chain"},
  };
  for (Row& row : rows) {
    row.peers = {"tenths"};
    row.must = 0.3;
  }
  return rows;
}

std::vector<Row> speed_rows() {
  return {
      {.id = "create_bulk", .title = "create with 2 components, in bulk",
       .must = 3, .goal = 5},
      {.id = "destroy_64", .title = "destroy, each entity also in one of 62 more types",
       .must = 3, .goal = 6},
      {.id = "destroy_bulk", .title = "destroy in random order, 2 types, in bulk"},
      {.id = "get_aged", .title = "checked get in random order, after each entity was replaced",
       .must = 0.9, .goal = 1.3},

      {.id = "listen_add", .title = "add with one listener, against a signal",
       .must = 0.6, .goal = 1},
      {.id = "listen_remove", .title = "remove with one listener, against a signal",
       .must = 0.6, .goal = 1},

      {.id = "iterate", .title = "iterate 1 component, against a view",
       .peers = {"view"}, .must = 2.5, .must_floor = 1.2, .goal_floor = 1.1},
      {.id = "join2_pages", .title = "join 2, against a hand-written loop over an owning group's pages",
       .workload = "join2", .peers = {"pages"}},
      {.id = "join3", .title = "join 3, same order, kept query, against a view",
       .peers = {"view"}, .must = 2.5, .must_floor = 1.3, .goal_floor = 1.1},
      {.id = "join3_group", .title = "the same against an owning group",
       .workload = "join3", .peers = {"group"}, .must = 1.5, .goal_floor = 1.1},
      {.id = "join_gaps", .title = "join 2, 1% lack one, kept query, against a view",
       .peers = {"view"}, .must = 2.5, .goal_floor = 1.1},
      {.id = "join_shuffled", .title = "join 2, half have the second, shuffled, against a view",
       .peers = {"view"}, .must = 1.5, .goal = 3},
      {.id = "join_unsorted", .title = "the same against an owning group",
       .workload = "join_shuffled", .peers = {"group"}},
      {.id = "join_sorted", .title = "the same after `sort_together`, against an owning group",
       .peers = {"group"}, .must = 1.25, .goal_floor = 1.1},

      {.id = "intern", .title = "intern, against the best of three ways to share in EnTT",
       .peers = {"Flyweight", "shared_ptr", "index"}, .must = 1.2, .goal = 2},
      {.id = "reintern", .title = "re-intern in random order, by spans, against the same",
       .peers = {"Flyweight", "shared_ptr", "index"}, .must = 1.5, .goal = 3},
      {.id = "reintern_batched", .title = "the same against that index, batched and prefetched by hand",
       .workload = "reintern", .peers = {"batched"}},
      {.id = "pool_visit",
       .title = "pool by pool after `sort_by_pool`, kept query, against a sorted group",
       .peers = {"group"}, .must = 2, .goal_floor = 1.1},
      {.id = "pool_visit_new", .title = "the same with a new query each time",
       .workload = "pool_visit", .own = "new query", .peers = {"group"}, .must = 2},
      {.id = "pool_sort", .title = "`sort_by_pool`, against sorting that group",
       .peers = {"group"}, .must = 8, .goal = 15},
      {.id = "pool_sort_radix", .title = "the same, with a radix sort plugged into the group",
       .workload = "pool_sort", .peers = {"radix"}},

      {.id = "tree_build", .title = "build a tree of fan-out 4, against hand-written links",
       .must = 0.8, .goal = 1.5},
      {.id = "tree_delete", .title = "cascade-delete that tree",
       .peers = {"in bulk", "one by one"}, .must = 0.8, .goal = 1.5},
      // The target is 1.5 times `create_many` plus the links; this asks for 1 times both.
      {.id = "instantiate", .title = "`instantiate_many`, against `create_many` and a link each",
       .peers = {"with links"}, .must = 1},

      {.id = "find_key", .title = "`find` by a unique key, against a Boost flat map",
       .peers = {}, .must_floor = 1.3, .goal_floor = 1.05},
      {.id = "write_key", .title = "`set` with a new key, against a plain `set` and that map",
       .peers = {}, .must_floor = 1.5, .goal_floor = 1.1},
      {.id = "propagate",
       .title = "transforms through a tree made in random order, against arrays sorted by depth",
       .peers = {}, .must_floor = 3, .goal_floor = 1.3},
      {.id = "propagate_relinked", .title = "the same when a link has changed since the last run",
       .workload = "propagate", .own = "relinked", .peers = {}},

      {.id = "par_each", .title = "`par_each` on a compute-bound body, 2 cores, against `each`",
       .peers = {"each"}, .must = 1.7, .goal = 1.95},
      {.id = "checkpoint_values", .title = "`checkpoint` + `restore` when no row has come, gone or moved",
       .peers = {"copy"}, .must = 0.5, .goal = 0.9},

      {.id = "defence_pages", .title = "the tower defence, against hand-written loops over the groups' pages",
       .workload = "defence", .peers = {"pages"}},
      {.id = "sheet_cell", .title = "spreadsheet: restyle cell by cell, against Boost.Flyweight",
       .peers = {"Flyweight"}},
      {.id = "sheet_range", .title = "restyle it in ranges of 1,000 cells",
       .peers = {"Flyweight"}},

      {.id = "save_binary", .title = "binary `save` to memory, against copying the same bytes",
       .peers = {"copy"}, .must = 0.25, .judged_from = 1'000'000},
      {.id = "load_binary", .title = "binary `load` from memory, against the same",
       .peers = {"copy"}, .must = 0.25, .judged_from = 1'000'000},
      {.id = "load_changed", .title = "binary `load` once each type has gained a field, against that load",
       .peers = {"unchanged"}, .must = 0.2, .judged_from = 1'000'000},
      {.id = "save_json", .title = "JSON `save`, against Boost.JSON's parse of that text",
       .peers = {"parse"}, .must = 0.5, .judged_from = 1'000'000},
      {.id = "load_json", .title = "JSON `load`, against the same",
       .peers = {"parse"}, .must = 0.5, .judged_from = 1'000'000},

      {.id = "diff_few", .title = "`diff` after 1% of the values changed, against `memcmp` of them all",
       .peers = {}, .must_floor = 3, .goal_floor = 1.3},
      {.id = "diff_frame", .title = "`diff` after a frame of the living world, against the same",
       .peers = {}, .must_floor = 6, .goal_floor = 2},
      {.id = "hash", .title = "`hash`, against XXH64 of the values",
       .peers = {}, .must_floor = 4, .goal_floor = 1.5},

      {.id = "explorer_poll", .title = "one `Explorer::poll` with no request, against `poll(2)`",
       .peers = {"system call"}},
  };
}

}  // namespace

std::span<const SpeedTable> speed_tables() {
  static const std::vector<SpeedTable> tables{
      {"The living world", {10'000, 100'000, 1'000'000}, living_rows()},
      {"Everyday jobs", {100'000, 1'000'000}, everyday_rows()},
      {"Other worlds", {100'000}, other_world_rows()},
      {"Other jobs", {100'000, 1'000'000}, speed_rows()},
      {"Scaling", {100'000}, scaling_rows()},
  };
  return tables;
}

std::span<const Row> memory_rows() {
  static const std::vector<Row> rows{
      {.id = "bytes_cells", .title = "cells made in order, each one of 1,000 64-byte values",
       .peers = {"by hand"}, .must = 2.5, .goal = 1.4},
      {.id = "bytes_cells_200", .title = "the same with 200 values",
       .peers = {"by hand"}, .must = 1.5, .goal = 1.1},
      {.id = "bytes_cells_aged", .title = "1,000 values, after each cell was replaced",
       .peers = {}, .must = 15.8, .goal = 15.3},
      {.id = "bytes_cells_200_aged", .title = "the same with 200 values",
       .peers = {}, .must = 14.7, .goal = 14.2},
      {.id = "bytes_save", .title = "a binary save of the first row",
       .peers = {}, .must = 2.2, .goal = 1.4},
      {.id = "bytes_patch", .title = "a patch in which each 12-byte value has changed, in a world that has aged",
       .peers = {}, .must = 18, .goal = 14},
      {.id = "bytes_rare", .title = "one of 1,000 4-byte types, in ledgers of 100,000",
       .peers = {}, .must = 100, .goal = 50},
      {.id = "bytes_entity", .title = "bare entity",
       .must = 8.2, .goal = 5.5},
      {.id = "bytes_moving", .title = "with Position and Velocity",
       .must = 24.5, .goal = 24.1},
      {.id = "bytes_moving_aged", .title = "the same after each entity was replaced",
       .peers = {}, .must = 45.7, .goal = 45.2},
      {.id = "bytes_material", .title = "Material, on top of the entity",
       .peers = {"copies", "Flyweight", "shared_ptr", "index"}, .must = 10.5, .goal = 10.1},
      {.id = "bytes_tree", .title = "in a `ChildOf` tree",
       .must = 38, .goal = 32},
  };
  return rows;
}

std::span<const Row> job_rows() {
  static const std::vector<Row> rows{
      {.id = "compile", .title = "compile a 20-line program, -O2",
       .must = 1.3, .goal = 2},
      {.id = "unicode_load", .title = "fill the Unicode catalog, against Boost.Flyweight",
       .peers = {"Flyweight"}},
      {.id = "unicode_find", .title = "find its lowercase Greek letters",
       .peers = {"Flyweight"}},
  };
  return rows;
}
// clang-format on

std::span<const Sweep> sweeps() {
  static const std::vector<Sweep> all{
      {.id = "sweep_4", .title = "4-byte values"},
      {.id = "sweep_64", .title = "64-byte values"},
  };
  return all;
}

}  // namespace tarn::bench
