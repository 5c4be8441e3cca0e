// The pools of one component, the largest first, and the value and members of one of them.
import { find, get, latest, send, session } from "./api.js";
import { deck, valueCard } from "./card.js";
import { ask, badge, brief, button, count, counted, fill, h, link, note, pager, region, toast }
  from "./dom.js";
import { fieldsOf } from "./editors.js";
import { entityRow } from "./tree.js";

const POOLS_PER_PAGE = 50;
const MEMBERS_PER_PAGE = 12;
const MOST_COLUMNS = 8;

const pooledNames = () => Object.entries(session.schema.components)
  .filter(([, component]) => component.storage === "pooled").map(([name]) => name);

const poolMarks = (pool) => [pool.pinned && badge("pinned", "violet", "It is never merged or dropped")];

function poolTable(page, { name, selected, offset }) {
  const { type } = session.schema.components[name];
  const fields = type && fieldsOf(type);
  const columns = fields
    ? Object.keys(fields).slice(0, MOST_COLUMNS).map((field) => [field, (value) => value[field]])
    : [["Value", (value) => (type ? value : "not reflected")]];
  const largest = Math.max(1, ...page.items.map((pool) => pool.size));

  const row = (pool) => {
    const href = link(["pools", name, pool.id], { offset });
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
  const node = h(".stack");
  let offset = 0;

  async function apply(change) {
    const { size } = await get(path);
    const choices = [{ key: "all", text: `All ${count(size)}`, style: ".primary" }];
    if (size > 1 && !(await ask(`Change ${name} for the whole pool?`,
      `${count(size)} entities share this value.`, choices))) return false;
    await send("PATCH", path, change);
    return true;
  }
  const card = deck((_, pool) => valueCard({
    name, type: session.schema.components[name].type, value: pool.value, apply,
    marks: [h("span.id", {}, id), ...poolMarks(pool)],
  }));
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
      card.show([[id, pool]]);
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
    const { merged } = await send("POST", ["components", name, "make_unique"]);
    toast(merged ? `Merged away ${counted(merged, "pool")}` : "No two pools were equal");
  };
  const choose = (event) => (location.hash = link(["pools", event.target.value]));
  return [
    h("select", { ariaLabel: "Component", onchange: choose },
      names.map((one) => h("option", { value: one, selected: one === name }, one))),
    session.health.writable && button("", "Merge equal pools", merge, { title: "make_unique" }),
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
    () => place.name &&
      find(["components", place.name, "pools"], { offset: place.offset, limit: POOLS_PER_PAGE }),
    (page) => {
      if (!place.name) return fill(node, note("No component is pooled."));
      if (!page) return fill(node, note(`${place.name} is not pooled.`));
      tools.show(pooledNames(), place.name);
      table.show(page, place);
      pages.show(page, place);
      return node.contains(layout) || fill(node, layout);
    });
  const refresh = () => Promise.all([reload(), detail?.refresh()]);

  return {
    node,
    open([name = pooledNames()[0], selected], parameters) {
      place = { name, selected, offset: Number(parameters.get("offset")) };
      detail = selected ? poolDetail(name, selected) : null;
      fill(side, detail?.node);
      return refresh();
    },
    // Both lists take a pass over the storage, so they are not fetched every second.
    refresh: (edited) => edited && refresh(),
  };
}
