// The values that belong to the ledger, not to an entity.
import { get, latest, send, session } from "./api.js";
import { deck, valueCard } from "./card.js";
import { badge, h, note, region } from "./dom.js";

function resourceCard(name, { value, transient }) {
  return valueCard({
    name, value, type: value === undefined ? null : session.schema.resources[name]?.type,
    marks: transient && badge("transient", "plain", "Saves and checkpoints leave it out"),
    apply: (change) => send("PATCH", ["resources", name], change),
  });
}

export function resources() {
  const cards = deck(resourceCard);
  const remark = region("", (total) => total === 0 && note("This ledger has no resources."));
  const refresh = latest(() => get(["resources"], { limit: 1000 }), ({ total, items }) => {
    const known = items.filter(({ name }) => Object.hasOwn(session.schema.resources, name));
    cards.show(known.map((resource) => [resource.name, resource]));
    remark.show(total);
  });
  return { node: h(".page", {}, h(".stack", {}, cards.node, remark.node)), open: refresh, refresh };
}
