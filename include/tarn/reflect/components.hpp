// Components by id. A value is passed by its address, and must be of the component's type.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include <tarn/core/entity.hpp>
#include <tarn/core/function_ref.hpp>
#include <tarn/fwd.hpp>
#include <tarn/lifecycle/timers.hpp>
#include <tarn/state/connection.hpp>
#include <tarn/state/options.hpp>
#include <tarn/state/signal.hpp>

namespace tarn::by_id {

/// Where a written value comes from. It is read before the call returns, and may be a stored one.
class Source {
 public:
  /// A copy of `value`, or for null a default value.
  Source(const void* value = nullptr) noexcept : value_(value) {}
  /// Moves from `value`, which the caller still destroys.
  [[nodiscard]] static Source moved(void* value) noexcept {
    Source source(value);
    source.moves_ = true;
    return source;
  }

  [[nodiscard]] const void* address() const noexcept { return value_; }
  [[nodiscard]] bool moves() const noexcept { return moves_; }

 private:
  const void* value_;
  bool moves_ = false;
};

/// One value of a batch.
struct Item {
  ComponentId id{};
  Source value{};
};

/// Edits a value. It has run by the time that the call returns.
using Edit = std::function<void(void* value)>;

Entity create(Ledger& ledger, std::span<const Item> items);
std::vector<Entity> create_many(Ledger& ledger, std::size_t count, std::span<const Item> items);
Entity instantiate(Ledger& ledger, Entity base, std::span<const Item> overrides);
std::vector<Entity> instantiate_many(Ledger& ledger, Entity base, std::size_t count,
                                     std::span<const Item> overrides);

void set(Ledger& ledger, Entity entity, ComponentId id, Source value);
void set(Ledger& ledger, Entity entity, std::span<const Item> items);
void add(Ledger& ledger, Entity entity, ComponentId id);
void add(Ledger& ledger, Entity entity, std::span<const ComponentId> ids);
bool remove(Ledger& ledger, Entity entity, ComponentId id);
bool remove(Ledger& ledger, Entity entity, std::span<const ComponentId> ids);
void modify(Ledger& ledger, Entity entity, ComponentId id, const Edit& edit);
void mark_changed(Ledger& ledger, Entity entity, ComponentId id);
/// Removes a component, or the links of a relation, from all that have it.
void clear(Ledger& ledger, ComponentId id);

/// These three see an inherited value too.
[[nodiscard]] bool has(const Ledger& ledger, Entity entity, ComponentId id);
[[nodiscard]] const void* get(const Ledger& ledger, Entity entity, ComponentId id);
[[nodiscard]] const void* try_get(const Ledger& ledger, Entity entity, ComponentId id);
/// Whether it has a value of its own.
[[nodiscard]] bool owns(const Ledger& ledger, Entity entity, ComponentId id);
/// Its own value. These throw for a pooled or read-only type; writes through them run no hooks.
[[nodiscard]] void* get_mut(Ledger& ledger, Entity entity, ComponentId id);
[[nodiscard]] void* try_get_mut(Ledger& ledger, Entity entity, ComponentId id);

/// Those that `has` is true of, in the order of their ids.
[[nodiscard]] std::vector<ComponentId> components_of(const Ledger& ledger, Entity entity);
/// All that have their own value, or a link of the relation, in row order: disabled ones too.
[[nodiscard]] std::vector<Entity> holders(const Ledger& ledger, ComponentId id);
/// Every live entity, by index: disabled ones and prefabs too.
[[nodiscard]] std::vector<Entity> all_entities(const Ledger& ledger);

void require(Ledger& ledger, ComponentId dependent, ComponentId required);

void disable(Ledger& ledger, Entity entity, ComponentId id);
void enable(Ledger& ledger, Entity entity, ComponentId id);
[[nodiscard]] bool enabled(const Ledger& ledger, Entity entity, ComponentId id);
/// As the typed calls of these names.
void enable_after(Ledger& ledger, Entity entity, ComponentId id, Seconds delay);
void stagger(Ledger& ledger, std::span<const Entity> entities, std::span<const ComponentId> ids,
             Seconds step, std::size_t cycle = 0);
[[nodiscard]] std::optional<Seconds> time_left(const Ledger& ledger, Entity entity, ComponentId id);

enum class Hook : std::uint8_t { on_add, before_set, on_set, on_remove };

/// `entity` and its stored `value`; `incoming` in `before_set`; `target` for a link. A pooled value
/// must not be written to.
using Event = detail::Event;

/// For a component, or but for `before_set` a relation.
Connection listen(Ledger& ledger, ComponentId id, Hook hook,
                  std::function<void(const Event&)> listener, ListenerOptions options = {});

}  // namespace tarn::by_id
