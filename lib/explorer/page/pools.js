// The pools of one component, the largest first, and the value and members of one of them.
import { ask, badge, brief, button, count, counted, fill, h, link, note, pager, region, toast }
  from "./dom.js";
import { edit } from "./editing.js";
import { fieldsOf } from "./editors.js";
import { model } from "./model.js";
import { latest, paced } from "./refresh.js";
import { entityRow } from "./search.js";
import { find } from "./server.js";
import { deck } from "./value_card.js";

const POOLS_PER_PAGE = 50;
const MEMBERS_PER_PAGE = 12;
const MOST_COLUMNS = 8;

const pooledNames = () => Object.entries(model.schema.components)
  .filter(([, component]) => component.storage === "pooled").map(([name]) => name);

/** As the server takes it: without its namespaces or in another letter case, if only one fits. */
function fullName(typed) {
  const fits = pooledNames().filter((name) =>
    [name, name.replace(/^[^<]*::/, "")].some((form) => form.toLowerCase() === typed.toLowerCase()));
  return fits.length === 1 ? fits[0] : typed;
}

const poolMarks = (pool) => [pool.pinned && badge("pinned", "violet", "It is never merged or dropped")];

function poolTable(page, { name, selected }) {
  const { type } = model.schema.components[name];
  const fields = type && fieldsOf(type);
  const columns = fields
    ? Object.keys(fields).slice(0, MOST_COLUMNS).map((field) => [field, (value) => value[field]])
    : [["Value", (value) => (type ? value : "not reflected")]];
  const largest = Math.max(1, ...page.items.map((pool) => pool.size));

  const row = (pool) => {
    const href = link(["pools", name, pool.id]);
    const share = h("span.used");
    share.style.width = `${(100 * pool.size) / largest}%`;
    return h(pool.id === selected ? "tr.selected" : "tr", { onclick: () => (location.hash = href) },
      h("td", {}, h(".inline", {}, h("a.id", { href }, pool.id), poolMarks(pool))),
      h("td.number", {}, count(pool.size)), h("td.share", {}, h(".bar", {}, share)),
      columns.map(([, take]) => h("td.value.clip", {}, brief(take(pool.value)))));
  };
  return h("table.pools", {},
    h("thead", {}, h("tr", {}, h("th", {}, "Pool"), h("th.number", {}, "Entities"), h("th"),
      columns.map(([title]) => h("th", {}, title)))),
    h("tbody", {}, page.items.map(row)));
}

function poolDetail(name, id) {
  const path = ["components", name, "pools", id];
  const node = h(".stack", {}, note(`Loading ${id}…`));
  let offset = 0;

  const card = deck((_, pinned) => ({ marks: [h("span.id", {}, id), ...poolMarks({ pinned })] }));
  const turnTo = (to) => {
    offset = to;
    return refresh();
  };
  const members = region("section.card", (page) => [
    h("header", {}, h("h3", {}, "Members"), h("span.grow"), pager(page, turnTo)),
    h(".rows", {}, page.items.map((entity) => entityRow(entity)))]);

  const refresh = latest(
    () => Promise.all([find(path), find([...path, "members"], { offset, limit: MEMBERS_PER_PAGE })]),
    ([pool, page]) => {
      if (!pool || !page) return fill(node, note(`Pool ${id} has gone.`));
      card.show([{ name, path, subject: `${name} of pool ${id}`, value: pool.value, about: pool.pinned,
        type: model.schema.components[name]?.type }]);
      members.show(page);
      return node.contains(card.node) || fill(node, card.node, members.node);
    });
  return { node, refresh };
}

function toolbar(names, name) {
  const merge = async () => {
    const choices = [{ key: "yes", text: "Merge", style: ".primary" }];
    if (!(await ask(`Merge the equal pools of ${name}?`,
      "No entity's value changes, but an edit of a whole pool will then reach them all.", choices))) return;
    const { merged } = await edit(`Merge the pools of ${name}`, "POST", ["components", name, "make_unique"]);
    toast(merged ? `Merged away ${counted(merged, "pool")}` : "No two pools were equal");
  };
  const choose = (event) => (location.hash = link(["pools", event.target.value]));
  return [
    h("select", { ariaLabel: "Component", onchange: choose },
      names.map((one) => h("option", { value: one, selected: one === name }, one))),
    model.health.writable && button("", "Merge equal pools", merge, { title: "make_unique" }),
  ];
}

export function pools() {
  const tools = region(".inline", toolbar);
  const table = region(".scroll", poolTable);
  const pages = region("", (page, { name }) =>
    pager(page, (offset) => (location.hash = link(["pools", name], { offset }))));
  const side = h(".side");
  const layout = h(".beside", {},
    h("section.card", {}, h("header", {}, tools.node, h("span.grow"), pages.node), table.node), side);
  const node = h(".page.full");
  let place = {};
  let detail = null;

  const reload = latest(
    () => place.name && find(["components", place.name, "pools"],
      { offset: place.offset, around: place.around, limit: POOLS_PER_PAGE }),
    (page) => {
      if (!place.name) return fill(node, note("No component is pooled."));
      if (!page || !pooledNames().includes(place.name)) {
        return fill(node, note(`${place.name} is not a pooled component. `, h("a", { href: link(["pools"]) }, "See those that are.")));
      }
      tools.show(pooledNames(), place.name);
      table.show(page, { name: place.name, selected: place.selected });
      pages.show(page, { name: place.name });
      if (place.around) table.node.querySelector(".selected")?.scrollIntoView({ block: "nearest" });
      place = { ...place, offset: page.offset, around: undefined };
      return node.contains(layout) || fill(node, layout);
    });
  const refresh = () => Promise.all([reload(), detail?.refresh()]);

  return {
    node,
    open([typed = pooledNames()[0], selected], parameters) {
      const name = typed && fullName(typed);
      if (name !== place.name) fill(node, note("Loading…"));
      const offset = Math.max(Number.parseInt(parameters.get("offset")) || 0, 0);
      place = { name, selected, offset, around: /^\d+p\d+$/.test(selected) && selected };
      detail = selected ? poolDetail(name, selected) : null;
      fill(side, detail?.node);
      return refresh();
    },
    refresh: paced(refresh),
  };
}
