// One entity: its components, with editors, and its links.
import { badge, count, entityLink, entityMarks, fill, h, link, note, region } from "./dom.js";
import { componentAdder, componentPath, componentTools, entityTools } from "./entity_actions.js";
import { entityTree } from "./entity_tree.js";
import { linksCard, linkValueCards } from "./links.js";
import { model } from "./model.js";
import { latest } from "./refresh.js";
import { find } from "./server.js";
import { deck } from "./value_card.js";

function componentHeader(id, name, { enabled, inherited, pool, pool_size: size }) {
  return {
    marks: [
      pool && h("a.badge.teal", { href: link(["pools", name, pool]) },
        size > 1 ? `shared by ${count(size)}` : "own pool"),
      inherited && badge("inherited", "violet", "Read from its base. An edit gives it a value of its own."),
      !enabled && badge("disabled", "amber", "Queries take it for absent"),
    ],
    tools: !inherited && componentTools(id, name, enabled),
  };
}

function heading(entity) {
  return [
    h(".grow", {}, h("h2.clip", {}, entity.label ?? "Entity"),
      h(".inline.wrap", {}, h("span.id", {}, entity.id), entityMarks(entity),
        entity.parent && h("span.type", {}, "child of ", entityLink(entity.parent)),
        entity.base && h("span.type", {}, "instance of ", entityLink(entity.base)))),
    entityTools(entity),
  ];
}

function inspector(id) {
  const node = h(".stack", {}, note(`Loading ${id}…`));
  const head = region(".heading", heading);
  const cards = deck((name, about) => componentHeader(id, name, about));
  const more = region("", componentAdder);
  const links = region("", linksCard);
  const linkValues = deck(() => ({}));

  const refresh = latest(() => find(["entities", id]), (entity) => {
    if (!entity) return fill(node, note(`Entity ${id} is not alive.`));
    const { components, links: allLinks, ...about } = entity;
    head.show(about);
    cards.show(Object.entries(components).filter(([name]) => name !== "tarn::Disabled")
      .map(([name, { value, ...state }]) => ({
        name, value, about: state, subject: `${name} of ${id}`, path: componentPath(id, name),
        type: value === undefined ? null : model.schema.components[name]?.type,
      })));
    more.show(id, Object.keys(model.schema.components)
      .filter((name) => !Object.hasOwn(components, name) && name !== "tarn::Disabled"));
    links.show(id, allLinks);
    linkValues.show(linkValueCards(id, allLinks));
    if (!node.contains(head.node)) fill(node, head.node, cards.node, more.node, links.node, linkValues.node);
    return undefined;
  });
  return { id, node, refresh };
}

export function entities() {
  const list = entityTree();
  const pane = h(".pane");
  let current = null;
  return {
    node: h(".split", {}, list.node, pane),
    open([selected], parameters) {
      if (!selected) {
        current = null;
        fill(pane, note("Choose an entity to see what it has."));
      } else if (selected !== current?.id) {
        current = inspector(selected);
        fill(pane, current.node);
      }
      const query = parameters.get("query") ?? "";
      const offset = parameters.get("offset");
      return Promise.all([list.open({ selected, query, offset }), current?.refresh()]);
    },
    refresh: (outdated) => Promise.all([list.refresh(outdated), current?.refresh()]),
  };
}
