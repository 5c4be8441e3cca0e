// The routes about a ledger as a whole, and its resources.
#include <algorithm>

#include <tarn/inspect/stats.hpp>
#include <tarn/io/json_schema.hpp>
#include <tarn/io/text.hpp>
#include <tarn/ledger/ledger.hpp>
#include <tarn/reflect/resources.hpp>

#include "edits.hpp"
#include "routes.hpp"

namespace tarn::detail::explorer {
namespace {

void put_type_of(inspect::JsonObject& json, const io::SchemaWriter& schema, const Type* type) {
  type != nullptr ? schema.put_type(json.member("type"), *type) : json.null("type");
}

void put_options(inspect::JsonObject& json, const TypeInfo& info) {
  const auto cleanup = [](Cleanup rule) { return rule == Cleanup::remove ? "remove" : "destroy"; };
  json.text("on_delete", cleanup(info.on_delete));
  if (info.is_relation) {
    json.text("on_delete_target", cleanup(info.on_delete_target));
    json.flag("exclusive", info.exclusive);
    json.flag("acyclic", info.acyclic);
    return;
  }
  json.text("inheritance", info.inheritance == Inherit::copy ? "copy" : "shared");
  json.text("storage", inspect::storage_name(info));
  if (info.pooled) json.text("dedup", info.dedup == Dedup::on_write ? "on_write" : "on_request");
}

void put_resource(inspect::JsonObject& json, const ResourceInfo& resource) {
  json.text("name", resource.name);
  json.flag("transient", resource.transient);
  if (resource.type != nullptr) json.value("value", *resource.type, resource.value);
}

ResourceInfo resource_named(const Call& call) {
  const std::string& name = call.target.segments[1];
  const std::vector<ResourceInfo> all = by_id::resources(call.ledger());
  const auto found = std::ranges::find(all, name, &ResourceInfo::name);
  if (found != all.end()) return *found;
  throw Refusal(Status::not_found, "missing", "there is no resource " + io::in_quotes(name));
}

}  // namespace

Response get_schema(const Call& call) {
  const inspect::TypeNames names(call.ledger());
  const std::vector<ResourceInfo> resources = by_id::resources(call.ledger());
  io::SchemaWriter schema;
  for (const inspect::NamedType& named : names.all()) {
    if (named.type != nullptr) schema.add(*named.type);
  }
  for (const ResourceInfo& resource : resources) {
    if (resource.type != nullptr) schema.add(*resource.type);
  }

  const auto put_role = [&](inspect::JsonObject& json, bool relations) {
    for (const inspect::NamedType& named : names.all()) {
      if (named.is_relation != relations) continue;
      json.object(named.name, [&](inspect::JsonObject& one) {
        put_type_of(one, schema, named.type);
        if (named.in_use) put_options(one, named);
      });
    }
  };
  return {.body = inspect::json_object([&](inspect::JsonObject& json) {
            schema.put_table(json.block());
            json.object("components", [&](inspect::JsonObject& all) { put_role(all, false); });
            json.object("relations", [&](inspect::JsonObject& all) { put_role(all, true); });
            json.object("resources", [&](inspect::JsonObject& all) {
              for (const ResourceInfo& resource : resources) {
                all.object(resource.name, [&](inspect::JsonObject& one) {
                  put_type_of(one, schema, resource.type);
                });
              }
            });
          })};
}

Response get_stats(const Call& call) {
  const inspect::Stats stats = inspect::measure(
      call.ledger(), call.flag("distinct") ? inspect::Detail::distinct : inspect::Detail::counts);
  return {.body = inspect::json_object(
              [&stats](inspect::JsonObject& json) { inspect::put_stats(json, stats); })};
}

Response list_resources(const Call& call) {
  return call.window().answer(by_id::resources(call.ledger()), put_resource);
}

Response get_resource(const Call& call) {
  const ResourceInfo resource = resource_named(call);
  return {.body = inspect::json_object(
              [&resource](inspect::JsonObject& json) { put_resource(json, resource); })};
}

Response write_resource(const Call& call) {
  const ResourceInfo resource = resource_named(call);
  const auto set = [&resource](Ledger& ledger, by_id::Source value) {
    by_id::set_resource(ledger, resource.name, value);
  };
  const auto modify = [&resource](Ledger& ledger, const by_id::Edit& edit) {
    edit(by_id::try_get_resource(ledger, resource.name));
  };
  write_value(call, described(resource.type, resource.name),
              {resource.name, resource.value, set, modify});
  return get_resource(call);
}

}  // namespace tarn::detail::explorer
