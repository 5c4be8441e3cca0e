// The links of one entity, with the controls that add and remove them.
import { brief, button, command, count, entityLink, h, shortName } from "./dom.js";
import { edit } from "./editing.js";
import { askForLink } from "./link_dialog.js";
import { model } from "./model.js";

/**
 * @typedef {{id: string, value?: unknown}} End
 * @typedef {{targets: End[], target_count: number, sources: End[], source_count: number}} Ends
 */

const SOURCE_TITLES = new Map([["tarn::ChildOf", "Children"], ["tarn::InstanceOf", "Instances"]]);

/**
 * @param {string} from
 * @param {string} relation
 * @param {string} to
 */
export const unlink = (from, relation, to) => edit(
  `Unlink ${from} from ${to} by ${shortName(relation)}`, "DELETE", ["entities", from, "links", relation, to]);

/**
 * @param {string} title
 * @param {End[]} ends
 * @param {number} total
 * @param {(other: string) => unknown} remove
 */
function linkRow(title, ends, total, remove) {
  const chip = (/** @type {End} */ { id, value }) => h("span.chip", {}, entityLink(id),
    value !== undefined && ` ${brief(value)}`,
    model.health.writable && command(".quiet", "×", () => remove(id), { ariaLabel: `Unlink ${title} ${id}` }));
  return total > 0 && h(".field", {}, h(".label", {}, h("span.clip", {}, title)),
    h(".inline.wrap", {}, ends.map(chip),
      total > ends.length && h("span.type", {}, `and ${count(total - ends.length)} more`)));
}

/**
 * @param {string} id
 * @param {Record<string, Ends>} links
 */
export function linksCard(id, links) {
  const rows = Object.entries(links).flatMap(([name, ends]) => [
    linkRow(`${shortName(name)} →`, ends.targets, ends.target_count, (to) => unlink(id, name, to)),
    linkRow(SOURCE_TITLES.get(name) ?? `← ${name}`, ends.sources, ends.source_count,
      (from) => unlink(from, name, id)),
  ]);
  const add = () => askForLink(`Link ${id} to`, id, Object.keys(model.schema.relations));
  const { writable } = model.health;
  return (writable || rows.length > 0) && h("section.card", { ariaLabel: "Links" },
    h("header", {}, h("h3", {}, "Links"), h("span.grow"), writable && button(".quiet", "Add link…", add)),
    rows.length > 0 && h(".body", {}, h(".fields", {}, rows)));
}

/**
 * One for each link from this entity that has data.
 * @param {string} id
 * @param {Record<string, Ends>} links
 * @returns {import("./value_card.js").Card[]}
 */
export const linkValueCards = (id, links) => Object.entries(links).flatMap(([name, { targets }]) =>
  targets.filter(({ value }) => value !== undefined).map(({ id: to, value }) => ({
    name: `${name} → ${to}`,
    subject: `${name} from ${id} to ${to}`,
    path: ["entities", id, "links", name, to],
    type: model.schema.relations[name]?.type,
    value,
  })));
