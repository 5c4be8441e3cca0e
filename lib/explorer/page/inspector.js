// One entity: its components, with editors, and its links.
import { find, latest, send, session } from "./api.js";
import { deck, valueCard } from "./card.js";
import { ask, badge, brief, button, count, counted, entityLink, entityMarks, fill, h, link, note,
  region, reporting, shortName } from "./dom.js";
import { tree } from "./tree.js";

const componentPath = (id, name) => ["entities", id, "components", name];

/** Asks whom an edit of a shared value is meant for, by what the pool is now. */
async function applyChange(id, name, change) {
  const { pool, pool_size: size } = (await find(componentPath(id, name))) ?? {};
  let path = componentPath(id, name);
  if (size > 1) {
    const choice = await ask(`Change ${name} for whom?`,
      `${count(size)} entities share this value. If only this one changes, it gets a pool of its own.`,
      [{ key: "all", text: `All ${count(size)}`, style: "" },
        { key: "one", text: "This entity", style: ".primary" }]);
    if (!choice) return false;
    if (choice === "all") path = ["components", name, "pools", pool];
  }
  await send("PATCH", path, change);
  return true;
}

function componentCard(id, name, { enabled, inherited, pool, pool_size: size, value }) {
  const remove = async () => {
    const choices = [{ key: "yes", text: "Remove", style: ".danger" }];
    if (await ask(`Remove ${name} from ${id}?`, "Its value is lost.", choices)) {
      await send("DELETE", componentPath(id, name));
    }
  };
  return valueCard({
    name, value, type: session.schema.components[name]?.type,
    marks: [
      pool && h("a.badge.teal", { href: link(["pools", name, pool]) },
        size > 1 ? `shared by ${count(size)}` : "own pool"),
      inherited && badge("inherited", "violet", "Read from its base. An edit gives it a value of its own."),
      !enabled && badge("disabled", "amber", "Queries take it for absent"),
    ],
    tools: session.health.writable && !inherited && button(".quiet", "Remove", remove),
    apply: (change) => applyChange(id, name, change),
  });
}

/** Who dies with an entity, as a sentence for each relation that destroys its sources. */
function casualties(links) {
  return Object.entries(links)
    .filter(([name, ends]) => ends.source_count > 0 &&
      session.schema.relations[name]?.on_delete_target === "destroy")
    .map(([name, { source_count: total }]) => (name === "tarn::ChildOf"
      ? `Its ${counted(total, "child", "children")} will go too.`
      : `${counted(total, "entity", "entities")} linked to it by ${shortName(name)} will go too.`));
}

function heading(entity, losses) {
  const { id, disabled } = entity;
  const toggle = () => send(disabled ? "DELETE" : "PUT", componentPath(id, "tarn::Disabled"));
  const destroy = async () => {
    const detail = [...losses, "This cannot be undone."].join(" ");
    if (await ask(`Destroy ${id}?`, detail, [{ key: "yes", text: "Destroy", style: ".danger" }])) {
      await send("DELETE", ["entities", id]);
    }
  };
  const addChild = async () => {
    location.hash = link(["entities", (await send("POST", ["entities"], { parent: id })).id]);
  };
  return [
    h(".grow", {}, h("h2.clip", {}, entity.label ?? "Entity"),
      h(".inline.wrap", {}, h("span.id", {}, id), entityMarks(entity),
        entity.parent && h("span.type", {}, "child of ", entityLink(entity.parent)),
        entity.base && h("span.type", {}, "instance of ", entityLink(entity.base)))),
    session.health.writable && [button("", "Add child", addChild),
      button("", disabled ? "Enable" : "Disable", toggle), button(".danger", "Destroy", destroy)],
  ];
}

function adder(id, names) {
  const add = (event) => send("PUT", componentPath(id, event.target.value));
  return session.health.writable && names.length > 0 &&
    h("select", { ariaLabel: "Add a component", onchange: reporting(add) },
      h("option", { disabled: true, selected: true }, "Add a component…"),
      names.map((name) => h("option", { value: name }, name)));
}

function linksCard(links) {
  const side = (title, others, total) => total > 0 && h(".field", {},
    h(".label", {}, h("span.clip", {}, title)),
    h(".inline.wrap", {},
      others.map(({ id, value }) => h("span.chip", {}, entityLink(id), value !== undefined && ` ${brief(value)}`)),
      total > others.length && h("span.type", {}, `and ${count(total - others.length)} more`)));
  const rows = Object.entries(links).flatMap(([name, ends]) => [
    side(`${shortName(name)} →`, ends.targets, ends.target_count),
    side({ "tarn::ChildOf": "Children", "tarn::InstanceOf": "Instances" }[name] ?? `← ${name}`,
      ends.sources, ends.source_count),
  ]);
  return rows.length > 0 &&
    h("section.card", {}, h("header", {}, h("h3", {}, "Links")), h(".body", {}, h(".fields", {}, rows)));
}

function inspector(id) {
  const node = h(".stack");
  const head = region(".heading", heading);
  const cards = deck((name, component) => componentCard(id, name, component));
  const more = region("", adder);
  const links = region("", linksCard);

  const refresh = latest(() => find(["entities", id]), (entity) => {
    if (!entity) return fill(node, note(`Entity ${id} is not alive.`));
    const { components, links: allLinks, ...about } = entity;
    head.show(about, casualties(allLinks));
    cards.show(Object.entries(components).filter(([name]) => name !== "tarn::Disabled"));
    more.show(id, Object.keys(session.schema.components)
      .filter((name) => !Object.hasOwn(components, name) && name !== "tarn::Disabled"));
    links.show(allLinks);
    if (!node.contains(head.node)) fill(node, head.node, cards.node, links.node, more.node);
    return undefined;
  });
  return { id, node, refresh };
}

export function entities() {
  const list = tree();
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
      const offset = Number(parameters.get("offset"));
      return Promise.all([list.open({ selected, query, offset }), current?.refresh()]);
    },
    refresh: (edited) => Promise.all([list.refresh(edited), current?.refresh()]),
  };
}
