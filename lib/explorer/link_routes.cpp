// The routes under /entities/{id}/links.
#include <tarn/io/shapes.hpp>
#include <tarn/ledger/ledger.hpp>
#include <tarn/reflect/relations.hpp>

#include "edits.hpp"
#include "routes.hpp"

namespace tarn::detail::explorer {
namespace {

/// What `/entities/{id}/links/{relation}/{target}` names.
struct NamedLink {
  explicit NamedLink(const Call& call)
      : from(call.live_entity(call.target.segments[1])),
        relation(call.type_named(call.target.segments[3], inspect::Among::relations)),
        to(call.live_entity(call.target.segments[4])) {}

  /// Null if they are not linked.
  [[nodiscard]] const void* value_in(const Ledger& ledger) const {
    const std::optional<ComponentId> id = by_id::find_relation(ledger, relation.name);
    return id ? by_id::try_get_link(ledger, from, *id, to) : nullptr;
  }

  void require_in(const Ledger& ledger) const {
    if (value_in(ledger) != nullptr) return;
    throw Refusal(Status::not_found, "missing", "there is no " + text());
  }

  [[nodiscard]] std::string text() const {
    return relation.name + " link from " + to_string(from) + " to " + to_string(to);
  }

  Entity from;
  inspect::NamedType relation;
  Entity to;
};

std::string link_body(const Ledger& ledger, const NamedLink& link) {
  return inspect::json_object([&](inspect::JsonObject& json) {
    const Type* type = link.relation.type;
    json.entity("id", link.to);
    if (type != nullptr && !io::is_blank(*type)) json.value("value", *type, link.value_in(ledger));
  });
}

}  // namespace

Response get_link(const Call& call) {
  const NamedLink link(call);
  link.require_in(call.ledger());
  return {.body = link_body(call.ledger(), link)};
}

Response write_link(const Call& call) {
  const NamedLink link(call);
  if (call.request.method == "PATCH") link.require_in(call.ledger());
  const void* current = link.value_in(call.ledger());
  const auto id_in = [&link](Ledger& ledger) {
    return by_id::relation(ledger, link.relation.name);
  };

  if (call.request.method != "PUT" || !call.request.body.empty()) {
    const auto set = [&](Ledger& ledger, by_id::Source value) {
      by_id::set_link(ledger, link.from, id_in(ledger), link.to, value);
    };
    // A link has no `modify`, but its value is no constant.
    const auto modify = [current](Ledger& /*ledger*/, const by_id::Edit& edit) {
      edit(const_cast<void*>(current));
    };
    write_value(call, described(link.relation.type, link.relation.name),
                {"the " + link.text(), current, set, modify});
  } else if (current == nullptr) {
    call.change("add the " + link.text(), [&](Ledger& ledger) {
      by_id::add_link(ledger, link.from, id_in(ledger), link.to);
    });
  }
  if (link.value_in(call.ledger()) == nullptr) return {.status = Status::no_content};
  return {.status = current != nullptr ? Status::ok : Status::created,
          .body = link_body(call.ledger(), link)};
}

Response remove_link(const Call& call) {
  const NamedLink link(call);
  link.require_in(call.ledger());
  call.change("remove the " + link.text(), [&link](Ledger& ledger) {
    by_id::remove_link(ledger, link.from, link.relation.id, link.to);
  });
  return {.status = Status::no_content};
}

}  // namespace tarn::detail::explorer
