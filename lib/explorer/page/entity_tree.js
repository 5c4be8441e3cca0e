// The tree of entities, or with a search the list of those that match.
import { button, command, h, link, note, pager, region, reporting } from "./dom.js";
import { edit } from "./editing.js";
import { model } from "./model.js";
import { latest, paced } from "./refresh.js";
import { entityRow, search, TYPING_PAUSE_MS } from "./search.js";
import { find } from "./server.js";

/**
 * @typedef {import("./search.js").Found} Found
 * @typedef {import("./search.js").Listed & {children?: Found}} Branch
 * @typedef {{offset: number, around?: string}} Window Which page: the one with `around`, if any has it.
 * @typedef {{selected?: string, query: string, offset: string | null}} Place
 */

const PAGE = 100;
const DEEPEST_REVEALED = 64;

export function entityTree() {
  /** @type {Map<string, Window>} By the id of the parent. */
  const unfolded = new Map();
  /** @type {Window} */
  let top = { offset: 0 };
  /** @type {Place | undefined} */
  let place;
  let typing = 0;
  /** @type {string | null} What the box has just put into the address. */
  let submitted = null;

  /** @param {Partial<Place>} changes */
  function go(changes) {
    const { selected, query, offset } = { ...place, ...changes };
    location.hash = link(selected ? ["entities", selected] : ["entities"], { query, offset });
  }

  /**
   * @param {Found} page
   * @param {Window} window It stays on this page from now on.
   * @returns {Promise<Found>}
   */
  async function withChildren(page, window) {
    if (window.around) Object.assign(window, { offset: page.offset, around: undefined });
    const items = await Promise.all(page.items.map(async (entity) => {
      const inner = entity.child_count > 0 && unfolded.get(entity.id);
      const children = inner && (await find(["entities"], { parent: entity.id, limit: PAGE, ...inner }));
      return inner && children ? { ...entity, children: await withChildren(children, inner) } : entity;
    }));
    return { ...page, items };
  }

  /**
   * @param {string} id
   * @param {number | null} offset Null folds it.
   */
  function unfold(id, offset) {
    if (offset === null) unfolded.delete(id);
    else unfolded.set(id, { offset });
    return reload();
  }

  /**
   * @param {Branch} entity
   * @returns {HTMLElement}
   */
  function branch(entity) {
    const { id, children } = entity;
    const twisty = entity.child_count === 0 ? h("span.twisty")
      : button(".twisty", "›", () => unfold(id, children ? null : 0),
        { ariaExpanded: String(Boolean(children)), ariaLabel: `Children of ${id}` });
    return h("", {}, entityRow(entity, place?.query, twisty),
      children && h(".children", {}, children.items.map(branch), children.items.length < children.total &&
        pager(children, (/** @type {number} */ offset) => unfold(id, offset))));
  }

  const rows = region(".rows", (/** @type {Found} */ { problem, items }) => {
    if (problem) return h("p.problem", { role: "alert" }, problem);
    return items.length > 0 ? items.map(branch) : note(place?.query ? "Nothing matches." : "No entities.");
  });
  const footer = region(".foot", (/** @type {Found} */ page) => !page.problem && [
    page.asText && h("span.type", {}, "as text"),
    pager(page, (/** @type {number} */ offset) => go({ offset: String(offset) }))]);

  /** Returns the row, if it is in the list. */
  function markSelected() {
    for (const row of rows.node.querySelectorAll(".row")) {
      row.classList.toggle("selected", row.dataset.id === place?.selected);
    }
    return rows.node.querySelector(".selected");
  }

  const reload = latest(async () => {
    const [query, window] = [place?.query ?? "", top];
    return withChildren(await search(query, { ...window, limit: PAGE, parent: query ? "" : "null" }), window);
  }, (page) => {
    rows.show(page, place?.query);
    footer.show(page);
    markSelected();
  });
  const reloadAtPace = paced(reload);

  /** Unfolds the tree, and turns its pages, to the chosen entity. */
  async function reveal() {
    const start = place;
    let id = start?.selected;
    for (let depth = 0; id && depth < DEEPEST_REVEALED; depth++) {
      const entity = await find(["entities", id]);
      if (place !== start) return;
      if (!entity) break;
      if (!entity.parent || start?.query) {
        top = { offset: top.offset, around: id };
        break;
      }
      unfolded.set(entity.parent, { offset: 0, around: id });
      id = entity.parent;
    }
    await reload();
    markSelected()?.scrollIntoView({ block: "nearest" });
  }

  function submit() {
    clearTimeout(typing);
    const query = box.value.trim();
    if (!box.isConnected) return undefined;
    if (query === place?.query) return reload();
    submitted = query;
    return go({ query, offset: null });
  }
  const box = h("input.grow", {
    type: "search", ariaLabel: "Search", spellcheck: false,
    placeholder: "Text, an id, or A && (B || C) && !D",
    title: 'Also: Health.current < 10, Name.text ~ "orc", ChildOf == 7v0',
    oninput() {
      clearTimeout(typing);
      typing = setTimeout(reporting(submit), TYPING_PAUSE_MS);
    },
    onkeydown: reporting((/** @type {KeyboardEvent} */ event) => event.key === "Enter" && submit()),
  });

  async function create() {
    const { id } = await edit("Create an entity", "POST", ["entities"]);
    go({ selected: id, query: "", offset: null });
  }

  /** @param {Place} next */
  async function open(next) {
    const isNewSearch = next.query !== place?.query;
    const isTyped = next.query === submitted;
    submitted = null;
    if (isNewSearch && !isTyped) {
      clearTimeout(typing);
      box.value = next.query;
    }
    place = next;
    const isListed = markSelected() && !isNewSearch;
    if (next.selected && next.offset === null && isListed) return;
    const offset = Math.max(Number.parseInt(next.offset ?? "") || 0, 0);
    if (isNewSearch || offset !== top.offset) rows.node.scrollTop = 0;
    top = { offset };
    await (next.selected && next.offset === null && !isTyped ? reveal() : reload());
  }

  /**
   * A search reads every value, so it is repeated only after an edit.
   * @param {boolean} outdated
   */
  async function refresh(outdated) {
    if (place?.query && !outdated) return;
    const wasListed = markSelected();
    await reloadAtPace(outdated);
    if (outdated && wasListed && !markSelected()) await reveal();
  }

  const node = h("aside.tree", {},
    h(".search", {}, box, button(".quiet", "↻", reload, { title: "Refresh", ariaLabel: "Refresh" }),
      model.health.writable && command("", "New", create, { title: "Create an entity" })),
    rows.node, footer.node);
  return { node, open, refresh };
}
