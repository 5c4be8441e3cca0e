// Where the memory goes, and what pooling saves or would save.
import { badge, button, bytes, count, counted, h, link, note, region, shortName } from "./dom.js";
import { model } from "./model.js";
import { latest, paced } from "./refresh.js";
import { get } from "./server.js";

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const keyOf = (storage) => `${storage.storage} ${storage.name}`; // a relation may share a name
const saved = (storage) => Math.max(storage.pooling_saves ?? 0, 0);

const tile = (title, figure, detail, tone = "plain") =>
  h(`.tile.${tone}`, {}, h("span", {}, title), h("strong", {}, figure), h("small", {}, detail));

function tiles({ entities, disabled, prefabs, bytes: total, spare, storages }, compared) {
  const pooled = storages.filter((storage) => storage.storage === "pooled");
  const pools = sum(pooled.map((storage) => storage.pools));
  const gainers = storages.filter((storage) => storage.could_save);
  return h(".tiles", {},
    tile("Entities", count(entities), `${count(disabled)} disabled · ${counted(prefabs, "prefab")}`),
    tile("Memory", bytes(total),
      `${count(Math.round(total / Math.max(entities, 1)))} bytes an entity · ${bytes(spare)} spare`),
    tile("Pooling saves", bytes(sum(pooled.map(saved))),
      `${counted(pools, "pool")} in ${counted(pooled.length, "component")}`, "teal"),
    tile("Could also save", compared ? bytes(sum(gainers.map((s) => s.could_save))) : "…",
      compared ? `in ${counted(gainers.length, "component")}` : "comparing values", "amber"));
}

function bar(storage, scale) {
  const segment = (kind, size, what) => {
    const node = h(`span.${kind}`, { title: `${count(size)} bytes ${what}` });
    node.style.width = `${(100 * size) / scale}%`;
    return size > 0 && node;
  };
  const spare = Math.min(storage.could_save ?? 0, storage.bytes);
  return h(".bar", {}, segment("used", storage.bytes - spare, "in use"),
    segment("spare", spare, "in use, which could be saved"),
    segment("saved", saved(storage), "that pooling saves"));
}

function verdict(storage) {
  const { pools, pooling_saves: saves, distinct, could_save: more } = storage;
  if (storage.storage !== "pooled") {
    if (distinct === null) return null;
    return [counted(distinct, "distinct value"),
      more > 0 && h("b.amber", {}, `pooling would save ${bytes(more)}`)];
  }
  return [h("a", { href: link(["pools", storage.name]) }, counted(pools, "pool")),
    saves >= 0 ? h("b.teal", {}, `saves ${bytes(saves)}`) : h("b", {}, `costs ${bytes(-saves)} more`),
    more > 0 && h("b.amber", {}, `merging would save ${bytes(more)}`)];
}

/** The query for the entities that have it. */
const queryFor = (name) => (/^[\w:]+$/.test(name) ? name : `\`${name.replace(/[`\\]/g, "\\$&")}\``);

function storageRow(storage, scale) {
  const { name, storage: kind } = storage;
  const href = link(["entities"], { query: queryFor(name) });
  return h("tr", {},
    h("td", {}, h(".inline", {}, h("a.name.clip", { href, title: name }, shortName(name)),
      kind !== "plain" && badge(kind, kind === "pooled" ? "teal" : "violet"))),
    h("td.number", {}, count(storage.count)),
    h("td.number", { title: count(storage.bytes) }, bytes(storage.bytes)),
    h("td.number", { title: count(storage.spare) }, bytes(storage.spare)),
    h("td.wide", {}, bar(storage, scale)),
    h("td", {}, h(".verdict", {}, verdict(storage))));
}

function chart({ storages }) {
  if (storages.length === 0) return note("This ledger has no components yet.");
  const scale = Math.max(1, ...storages.map((storage) => storage.bytes + saved(storage)));
  return h("table.chart", {},
    h("thead", {}, h("tr", {}, h("th", {}, "Storage"), h("th.number", {}, "Count"),
      h("th.number", {}, "Bytes"), h("th.number", {}, "Spare"), h("th"), h("th", {}, "Pooling"))),
    h("tbody", {}, storages.map((storage) => storageRow(storage, scale))));
}

// Comparing values makes the program read them all, so it is repeated only when it no longer holds:
// after an edit, or when a storage has other pools, or many rows more or fewer.
let comparison = null;
const TOLERATED_DRIFT = 0.05;

const ledgerVersion = () => `${model.health.session} ${model.health.revision}`;

function comparedStorage(storage) {
  const old = comparison?.version === ledgerVersion() && comparison.storages.get(keyOf(storage));
  const holds = old && old.pools === storage.pools &&
    Math.abs(old.count - storage.count) <= old.count * TOLERATED_DRIFT;
  return holds ? old : null;
}

export function overview() {
  const top = region("", tiles);
  const storages = region(".scroll", chart);
  let isCompared = false;
  const show = (stats) => {
    isCompared = comparison !== null && stats.storages.every(comparedStorage);
    const shown = stats.storages.map((storage) => {
      const { distinct = null, could_save = null } = comparedStorage(storage) ?? {};
      return { ...storage, distinct, could_save };
    });
    top.show({ ...stats, storages: shown }, isCompared);
    storages.show({ ...stats, storages: shown });
  };
  const measure = latest(() => get(["stats"]), show);
  const compare = latest(async () => [ledgerVersion(), await get(["stats"], { distinct: true })],
    ([version, stats]) => {
      comparison = { version, storages: new Map(stats.storages.map((one) => [keyOf(one), one])) };
      show(stats);
    });
  const compareAtPace = paced(compare);
  const refresh = async (outdated) => {
    await measure();
    if (!isCompared) await compareAtPace(outdated);
  };
  const key = (kind, text) => h("span.key", {}, h(`i.${kind}`), text);

  const node = h(".page", {}, top.node,
    h("section.card", {},
      h("header", {}, h("h3", {}, "Bytes per storage"), h("span.grow"), key("used", "in use"),
        key("spare", "could be saved"), key("saved", "saved by pooling"),
        button("", "Compare again", compare, { title: "Count the distinct values again" })),
      storages.node),
    note("Bytes leave out what values own on the heap, such as long strings. Savings are estimates."));
  return { node, refresh, open: () => refresh(true) };
}
