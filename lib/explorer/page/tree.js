// The tree of entities, or with a search the list of those that match.
import { find, get, latest, send, session } from "./api.js";
import { button, count, entityMarks, h, link, note, pager, region, reporting, shortName }
  from "./dom.js";

const PAGE = 100;
const MOST_CHILDREN = 1000;
const DEEPEST_REVEALED = 16;
const TYPING_PAUSE_MS = 250;

/** Plain words that are no query are looked for as text. */
async function search(query, offset) {
  try {
    return await get(["entities"], { query, offset, limit: PAGE, parent: query ? "" : "null" });
  } catch (error) {
    if (error.code !== "bad_query") throw error;
    if (/[&|!()=~"`\\]/.test(query)) return { problem: error.message };
    return { ...(await get(["entities"], { query: `"${query}"`, offset, limit: PAGE })), asText: true };
  }
}

export function entityRow(entity, parameters, ...before) {
  const names = Object.keys(entity.components).filter((name) => !name.startsWith("tarn::"));
  const row = h(entity.disabled ? ".row.off" : ".row", {}, before,
    h("a", { href: link(["entities", entity.id], parameters) },
      h("span.id", {}, entity.id),
      entity.label ? h("span.clip", {}, entity.label) : h("span.clip.type", {}, names.map(shortName).join(", ")),
      entityMarks(entity),
      entity.child_count > 0 && h("span.type.end", { title: "children" }, count(entity.child_count))));
  row.dataset.id = entity.id;
  return row;
}

export function tree() {
  const expanded = new Map(); // by id, how many children are shown
  let place = {};
  let listedAt = null; // the number of entities when the list was fetched
  let typing;

  const go = (changes) => {
    const { selected, query, offset } = { ...place, ...changes };
    location.hash = link(selected ? ["entities", selected] : ["entities"], { query, offset });
  };

  async function withChildren(entity) {
    const limit = entity.child_count > 0 && expanded.get(entity.id);
    const page = limit && (await find(["entities"], { parent: entity.id, limit }));
    return page ? { ...entity, children: await Promise.all(page.items.map(withChildren)) } : entity;
  }

  const expand = (id, shown) => () => {
    shown ? expanded.set(id, shown) : expanded.delete(id);
    return reload();
  };

  function branch(entity) {
    const { id, children, child_count: total } = entity;
    const twisty = total === 0 ? h("span.twisty") : button(".twisty", "›", expand(id, children ? 0 : PAGE),
      { ariaExpanded: String(Boolean(children)), ariaLabel: `Children of ${id}` });
    const more = children?.length < total && (children.length < MOST_CHILDREN
      ? button(".quiet", "Show more", expand(id, Math.min(children.length * 2, MOST_CHILDREN)))
      : h("a.more", { href: link(["entities"], { query: `tarn::ChildOf == ${id}` }) }, `List all ${count(total)}`));
    return h("", {}, entityRow(entity, { query: place.query, offset: place.offset }, twisty),
      children && h(".children", {}, children.map(branch), more));
  }

  const rows = region(".rows", ({ problem, items }) => {
    if (problem) return h("p.problem", { role: "alert" }, problem);
    return items.length ? items.map(branch) : note(place.query ? "Nothing matches." : "No entities.");
  });
  const footer = region(".foot", (page) => page.items && [
    page.asText && h("span.type", {}, "as text"), pager(page, (offset) => go({ offset }))]);

  function markSelected() {
    for (const row of rows.node.querySelectorAll(".row")) {
      row.classList.toggle("selected", row.dataset.id === place.selected);
    }
  }

  const reload = latest(async () => {
    listedAt = session.health.entities;
    const page = await search(place.query, place.offset);
    return { ...page, items: page.items && (await Promise.all(page.items.map(withChildren))) };
  }, (page) => {
    rows.show(page, place.query);
    footer.show(page);
    markSelected();
  });

  /** Unfolds the tree down to an entity that a link has led to. Returns whether it had to. */
  async function reveal(id) {
    const before = expanded.size;
    for (let depth = 0; id && depth < DEEPEST_REVEALED; depth++) {
      id = (await find(["entities", id]))?.parent;
      if (id && !expanded.has(id)) expanded.set(id, PAGE);
    }
    return expanded.size !== before;
  }

  const submit = () => {
    clearTimeout(typing);
    if (!box.isConnected) return undefined;
    return box.value.trim() === place.query ? reload() : go({ query: box.value.trim(), offset: 0 });
  };
  const box = h("input.grow", {
    type: "search", ariaLabel: "Search", spellcheck: false,
    placeholder: "Text, an id, or A && (B || C) && !D",
    title: 'Also: Health.current < 10, Name.text ~ "orc", ChildOf == 7v0',
    oninput() {
      clearTimeout(typing);
      typing = setTimeout(reporting(submit), TYPING_PAUSE_MS);
    },
    onkeydown: reporting((event) => event.key === "Enter" && submit()),
  });
  const create = async () => go({ selected: (await send("POST", ["entities"])).id });

  return {
    node: h("aside.tree", {},
      h(".search", {}, box, button(".quiet", "↻", reload, { title: "Refresh", ariaLabel: "Refresh" }),
        session.health.writable && button("", "New", create, { title: "Create an entity" })),
      rows.node, footer.node),
    async open(next) {
      const moved = next.query !== place.query || next.offset !== place.offset;
      if (next.query !== place.query && document.activeElement !== box) box.value = next.query;
      place = next;
      markSelected();
      const isHidden = !place.query && !rows.node.querySelector(".selected");
      if (!((isHidden && (await reveal(place.selected))) || moved)) return;
      await reload();
      if (moved) rows.node.scrollTop = 0;
      rows.node.querySelector(".selected")?.scrollIntoView({ block: "nearest" });
    },
    // A search reads every entity, so it is not repeated every second.
    refresh: (edited) => (edited || (!place.query && listedAt !== session.health.entities)) && reload(),
  };
}
