// One function for each route. router.cpp has their paths, and docs/explorer.md their answers.
#pragma once

#include <optional>
#include <vector>

#include "call.hpp"

namespace tarn::detail::explorer {

Response get_health(const Call& call);
Response undo_or_redo(const Call& call);
Response save_ledger(const Call& call);
Response reload_ledger(const Call& call);

Response get_schema(const Call& call);
Response get_stats(const Call& call);
Response list_resources(const Call& call);
Response get_resource(const Call& call);
Response write_resource(const Call& call);

Response list_entities(const Call& call);
Response create_entity(const Call& call);
Response get_entity(const Call& call);
Response destroy_entity(const Call& call);
Response get_dependents(const Call& call);
Response get_component(const Call& call);
Response write_component(const Call& call);
Response remove_component(const Call& call);
Response get_heirs(const Call& call);
Response switch_component(const Call& call);

Response get_link(const Call& call);
Response write_link(const Call& call);
Response remove_link(const Call& call);

Response list_pools(const Call& call);
Response get_pool(const Call& call);
Response write_pool(const Call& call);
Response list_members(const Call& call);
Response merge_pools(const Call& call);

/// Those of `entities` that the parameters `query`, `around`, `offset` and `limit` ask for.
Response answer_with_entities(const Call& call, std::vector<Entity> entities);

/// The file of the page that `target` names, if it names one.
std::optional<Response> page_file(const Target& target);

}  // namespace tarn::detail::explorer
