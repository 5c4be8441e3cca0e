// What a search box finds, and how an entity looks in a list.
import { count, entityMarks, h, link, shortName } from "./dom.js";
import { failedWith, get } from "./server.js";

/**
 * @typedef {object} Listed An entity as a list has it.
 * @property {string} id
 * @property {string | null} label
 * @property {boolean} disabled
 * @property {number} child_count
 * @property {Record<string, unknown>} components
 *
 * @typedef {{total: number, offset: number, limit: number, items: Listed[]}} Page
 * @typedef {Page & {problem?: string, asText?: boolean}} Found
 */

export const TYPING_PAUSE_MS = 250;

/** A query cannot start with `<`, but a name such as "<control>" can. */
const QUERY_SIGNS = /[&|!()=~"`\\]|^[^<].*[<>]/;

/**
 * Plain words that are no query are looked for as text.
 * @param {string} query
 * @param {import("./server.js").Parameters} parameters
 * @returns {Promise<Found>}
 */
export async function search(query, parameters) {
  try {
    return await get(["entities"], { ...parameters, query });
  } catch (error) {
    if (!failedWith(error, "bad_query")) throw error;
    if (QUERY_SIGNS.test(query)) return { total: 0, offset: 0, limit: 1, items: [], problem: error.message };
    const page = await get(["entities"], { ...parameters, query: `"${query}"` });
    if (page.total > 0) return { ...page, asText: true };
    return { ...page, problem: `No entity has that text, and it is no query: ${error.message}` };
  }
}

/** @param {Listed} entity */
export function entitySummary(entity) {
  const names = Object.keys(entity.components).filter((name) => !name.startsWith("tarn::"));
  return [
    h("span.id", {}, entity.id),
    entity.label ? h("span.clip", {}, entity.label) : h("span.clip.type", {}, names.map(shortName).join(", ")),
    ...entityMarks(entity),
    entity.child_count > 0 && h("span.type.end", { title: "children" }, count(entity.child_count)),
  ];
}

/**
 * @param {Listed} entity
 * @param {string} [query] The search that its link keeps.
 * @param {HTMLElement} [before]
 */
export function entityRow(entity, query, before) {
  const row = h(entity.disabled ? ".row.off" : ".row", {}, before,
    h("a", { href: link(["entities", entity.id], { query }) }, entitySummary(entity)));
  row.dataset.id = entity.id;
  return row;
}
