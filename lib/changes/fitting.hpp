// The first half of `apply`, which changes no contents.
//
// It checks a patch against a ledger, and writes it out again in that ledger's terms: with its
// handles, its pools and its old values. What can be refused is refused here, whether the patch is
// for another state or is nonsense from the network. The second half then fails only for want of
// memory or in a custom storage, and has what it needs to go back.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string_view>
#include <vector>

#include <tarn/changes/handle_map.hpp>
#include <tarn/changes/patch_data.hpp>
#include <tarn/changes/scope.hpp>
#include <tarn/state/relation_column.hpp>
#include <tarn/state/world.hpp>

namespace tarn::detail::changes {

/// Where one type's changes go.
struct Destination {
  Column* column = nullptr;
  ResourceSlot* slot = nullptr;
  /// The entities that are listed as removed or changed, or the links that are listed as removed.
  SparseIntSet listed{};
  /// The index of each of the patch's pools, or `no_pool` for a new one.
  std::vector<std::uint32_t> pools{};
};

/// A value, or with a target a link.
struct Item {
  Column* column;
  Entity entity;
  Entity target{};
};

class Fitting {
 public:
  /// With `map`, this makes the new entities.
  Fitting(World& ledger, const PatchData& patch, HandleMap* map, const Scope* scope);
  Fitting(const Fitting&) = delete;
  Fitting& operator=(const Fitting&) = delete;
  /// Unless told to `keep` them, it takes the new entities away again.
  ~Fitting();

  /// Fills in the members below, or throws.
  void fit();
  /// Makes the new entities whose slots are vacant, before a hook can take those.
  void claim_slots();
  void keep() noexcept { kept_ = true; }

  /// What an entity of the patch is here. They throw unless it is alive in that state.
  [[nodiscard]] Entity before(Entity entity) const;
  [[nodiscard]] Entity after(Entity entity) const;
  [[nodiscard]] bool is_dying(std::uint32_t index) const noexcept { return dying_.contains(index); }
  [[nodiscard]] bool is_born(std::uint32_t index) const noexcept { return born_.contains(index); }

  /// Whether a value of the ledger is the old one that a patch has.
  [[nodiscard]] bool is_base(const PatchType& type, const void* theirs, const void* ours) const;
  /// Adds a copy of a new value, with this ledger's handles.
  void append_renamed(ValueList& values, const PatchType& type, const void* value) const;
  /// Null for an entity that will not be here.
  [[nodiscard]] Entity renamed(Entity entity) const noexcept;

  World& world;
  const PatchData& given;
  HandleMap* handles;
  const Scope* step_scope;  ///< as for `apply_to`
  std::shared_ptr<PatchData> own = std::make_shared<PatchData>();
  std::vector<Destination> destinations;  ///< by type
  /// What the destroyed entities have that the patch does not list.
  std::vector<Item> leftovers;

 private:
  [[nodiscard]] bool was_alive(Entity entity) const noexcept;
  [[nodiscard]] bool will_be_alive(Entity entity) const noexcept;
  void fit_entities();
  void fit_type(const TypeChanges& changes);
  void find_leftovers();

  SparseIntSet dying_;
  SparseIntSet born_;  // by place in `own->created`
  std::size_t mapped_ = 0;
  std::vector<Entity> made_;
  bool kept_ = false;
};

[[noreturn]] void raise_misfit(std::initializer_list<std::string_view> cause);

/// One type, as the patch has it and as the ledger will get it.
struct TypeFitting {
  const Fitting& fitting;
  const TypeChanges& given;
  TypeChanges& own;
  Destination& destination;
};

/// Each fills in `own`, but for the new values of its groups, and checks all but the old values.
void fit_component(const TypeFitting& type);
void fit_links(const TypeFitting& type);
/// After the new values.
void check_keys(const TypeFitting& type);
/// After the old values have been checked: adds the disabled values that go unannounced.
void list_lost_timers(const TypeFitting& type);

/// Whether a link counts in a `LinkPlace`: with a map or a step's scope, only one between two of
/// its entities does.
[[nodiscard]] bool has_place(const Fitting& fitting, const LinkTable& links, std::uint32_t link);

}  // namespace tarn::detail::changes
