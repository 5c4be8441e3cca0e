// What the manual says that a Ledger does, written with maps, copies and linear searches.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>

#include <tarn/core/function_ref.hpp>

#include "cast.hpp"

namespace tarn::test::faults {

/// A value: a checkpoint or a save of it is a copy. It is told which handles the ledger issued, and
/// fails the test if one was issued before.
class Model {
 public:
  /// From each entity of a template or a file to its copy.
  using Copies = std::map<Entity, Entity>;

  std::map<Entity, Thing> things;
  std::set<std::size_t> pinned;
  std::set<Entity> doomed;
  bool resets = false;
  std::optional<int> resource;

  [[nodiscard]] std::optional<Cell>& cell(Entity entity, Kind kind) {
    return things.at(entity).cells[kind];
  }
  /// The first target, or null.
  [[nodiscard]] Entity target(Entity from, Bond bond) const;
  /// Whether following `bond` from `from`, no times or more, leads to `to`.
  [[nodiscard]] bool leads(Entity from, Bond bond, Entity to) const;
  /// The entity and its descendants.
  [[nodiscard]] Entities tree(Entity root) const;
  /// Its own or, failing that, the nearest base's.
  [[nodiscard]] const Cell* speed_of(Entity entity) const;
  [[nodiscard]] std::uint32_t lowest_free_index() const;

  void create(Entity entity);
  void destroy(Entity entity, bool spare_prefabs = false);
  void clear();
  void end_frame();

  Cell& add(Entity entity, Kind kind);
  void set(Entity entity, Kind kind, int x, Entity rival = {});
  void intern(Entity entity, int x);
  void share(Entity entity, const Cell& donor);
  void set_shared(std::size_t pool, int x);
  void pin(std::size_t pool);
  void make_unique();
  void tick();

  void link(Entity from, Bond bond, Entity to, int x = 0);
  void make_prefab(Entity root);
  void set_base(Entity entity, Entity base);
  void instantiate(Entity base, const Copies& copies);
  void duplicate(const Copies& copies);
  void merge(const Model& file, const Copies& copies);
  /// Takes what a patch carries.
  void patch_to(const Model& goal);

  /// Fails the test unless the ledger is valid and holds just this.
  void check(const Ledger& ledger) const;
  /// The same for the look-ups of one entity while changes wait. If something `lingers`, they may
  /// find more than the model has.
  void check_look_ups(const Ledger& ledger, Entity entity, bool lingers) const;

 private:
  void each_team(FunctionRef<void(Cell&)> visit);
  [[nodiscard]] std::size_t interned_pool(int x);
  void inherit(Entity entity, Entity base);

  std::map<std::uint32_t, std::uint32_t> next_generation_;
  std::size_t pools_made_ = 0;
};

}  // namespace tarn::test::faults
