// The values that belong to the ledger, not to an entity.
import { badge, h, note, region } from "./dom.js";
import { model } from "./model.js";
import { latest } from "./refresh.js";
import { get } from "./server.js";
import { deck } from "./value_card.js";

function resourceCard({ name, value, transient }) {
  return {
    name, value, subject: name, path: ["resources", name], about: transient,
    type: value === undefined ? null : model.schema.resources[name]?.type,
  };
}

export function resources() {
  const cards = deck((_, transient) => (
    { marks: transient && badge("transient", "plain", "Saves and checkpoints leave it out") }));
  const remark = region("", (total) => total === 0 && note("This ledger has no resources."));
  const refresh = latest(() => get(["resources"], { limit: 1000 }), ({ total, items }) => {
    const known = items.filter(({ name }) => Object.hasOwn(model.schema.resources, name));
    cards.show(known.map(resourceCard));
    remark.show(total);
  });
  return { node: h(".page", {}, h(".stack", {}, cards.node, remark.node)), open: refresh, refresh };
}
