// The routes under /components.
#include <algorithm>
#include <tuple>
#include <utility>

#include <tarn/inspect/stats.hpp>
#include <tarn/io/text.hpp>
#include <tarn/reflect/pools.hpp>

#include "edits.hpp"
#include "routes.hpp"

namespace tarn::detail::explorer {
namespace {

inspect::NamedType pooled_component(const Call& call) {
  inspect::NamedType component =
      call.type_named(call.target.segments[1], inspect::Among::components);
  if (component.pooled) return component;
  throw Refusal(Status::not_found, "not_pooled",
                component.name + (component.in_use ? " is not pooled" : " has not been used yet"));
}

PoolId pool_id_in(std::string_view name) {
  if (const std::optional<PoolId> pool = inspect::parse_pool(name)) return *pool;
  throw Refusal(Status::bad_request, "bad_id",
                io::in_quotes(name) + " is not a pool: give its id, such as 3p12");
}

bool is_listed_before(const by_id::PoolInfo& a, const by_id::PoolInfo& b) noexcept {
  return std::tie(b.size, a.id) < std::tie(a.size, b.id);
}

by_id::PoolInfo live_pool(const Call& call, const inspect::NamedType& component) {
  const std::string& name = call.target.segments[3];
  const PoolId pool = pool_id_in(name);
  if (!by_id::has_pool(call.ledger(), pool, component.id)) {
    throw Refusal(Status::not_found, "stale_pool", component.name + " has no pool " + name);
  }
  return by_id::pool(call.ledger(), pool, component.id);
}

void put_pool(inspect::JsonObject& json, const inspect::NamedType& component,
              const by_id::PoolInfo& pool) {
  json.text("id", inspect::pool_name(pool.id));
  json.number("size", pool.size);
  json.flag("pinned", pool.pinned);
  json.flag("interned", pool.interned);
  if (component.type != nullptr) json.value("value", *component.type, pool.value);
}

}  // namespace

Response list_pools(const Call& call) {
  const inspect::NamedType component = pooled_component(call);
  Window window = call.window();
  std::vector<by_id::PoolInfo> pools = by_id::pools(call.ledger(), component.id);
  if (const std::string_view around = call.parameter("around"); !around.empty()) {
    const auto found = std::ranges::find(pools, pool_id_in(around), &by_id::PoolInfo::id);
    if (found != pools.end()) {
      const auto is_before = [&found](const auto& other) {
        return is_listed_before(other, *found);
      };
      window.turn_to(static_cast<std::size_t>(std::ranges::count_if(pools, is_before)));
    }
  }
  const auto needed = std::min(window.offset + window.limit, pools.size());
  std::ranges::partial_sort(pools, pools.begin() + static_cast<std::ptrdiff_t>(needed),
                            is_listed_before);
  return window.answer(pools, [&component](inspect::JsonObject& json, const by_id::PoolInfo& pool) {
    put_pool(json, component, pool);
  });
}

Response get_pool(const Call& call) {
  const inspect::NamedType component = pooled_component(call);
  const by_id::PoolInfo pool = live_pool(call, component);
  return {.body = inspect::json_object(
              [&](inspect::JsonObject& json) { put_pool(json, component, pool); })};
}

Response write_pool(const Call& call) {
  const inspect::NamedType component = pooled_component(call);
  const by_id::PoolInfo pool = live_pool(call, component);
  const auto set = [&](Ledger& ledger, by_id::Source value) {
    by_id::set_shared(ledger, pool.id, component.id, value);
  };
  const auto modify = [&](Ledger& ledger, const by_id::Edit& edit) {
    by_id::modify_shared(ledger, pool.id, component.id, edit);
  };
  write_value(
      call, described(component.type, component.name),
      {component.name + " of pool " + inspect::pool_name(pool.id), pool.value, set, modify});
  if (!by_id::has_pool(call.ledger(), pool.id, component.id)) return {.status = Status::no_content};
  return get_pool(call);
}

/// Not by `entity_pool`, whose index would stay in the ledger: looking must not change it.
Response list_members(const Call& call) {
  const inspect::NamedType component = pooled_component(call);
  const PoolId pool = live_pool(call, component).id;
  std::vector<Entity> members = by_id::holders(call.ledger(), component.id);
  std::erase_if(members, [&](Entity entity) {
    return by_id::pool(call.ledger(), entity, component.id).id != pool;
  });
  return answer_with_entities(call, std::move(members));
}

Response merge_pools(const Call& call) {
  const inspect::NamedType component = pooled_component(call);
  const ComponentId id = component.id;
  std::size_t merged = 0;
  call.change_if_needed("merge the pools of " + component.name, [&](Ledger& ledger) {
    merged = by_id::make_unique(ledger, id);
    return merged != 0;
  });
  return {.body = inspect::json_object([&](inspect::JsonObject& json) {
            json.number("merged", merged);
            json.number("pools", by_id::pool_count(call.ledger(), id));
          })};
}

}  // namespace tarn::detail::explorer
