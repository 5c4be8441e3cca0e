// The user's work that the ledger does not have: drafts, and edits that a session took with it.
import { toJson } from "./changes.js";
import { ask, brief, button, counted, fill, h, link } from "./dom.js";
import { applyDraft, changesText, forPool, send, sendDraft, thenRefresh } from "./editing.js";
import { componentPath, confirmDestroy } from "./entity_actions.js";
import { dropDraft, forget, lostEdits, model, update } from "./model.js";
import { refreshPage } from "./refresh.js";
import { find, get, messageOf } from "./server.js";

/**
 * @typedef {import("./model.js").AppliedEdit} AppliedEdit
 * @typedef {import("./model.js").Draft} Draft
 */

/**
 * A list whose items can be discarded one by one.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => unknown} describe
 * @param {(item: Item) => void} discard
 */
const discardable = (items, describe, discard) => h("ul.items", {}, items.map((item) => {
  const row = h("li");
  fill(row, h("span.grow", {}, describe(item)), button(".quiet", "Discard", () => {
    discard(item);
    row.remove();
    return refreshPage();
  }));
  return row;
}));

/** @param {string[]} path That of a value. */
function placeOf([root, owner, , pool]) {
  if (root === "components") return link(["pools", owner, pool]);
  return link(root === "entities" ? [root, owner] : [root]);
}

export async function reviewDrafts() {
  const close = () => list.closest("dialog").close();
  const list = discardable(model.drafts, ({ path, subject, changes }) =>
    [h("a", { href: placeOf(path), onclick: close }, subject), `: ${changesText(changes)}`], dropDraft);
  const choices = [{ key: "apply", text: "Apply all", style: ".primary" }];
  if (!(await ask("Typed, and not applied", list, choices))) return;
  for (const draft of model.drafts) {
    if (!(await applyDraft(draft))) return;
  }
}

/**
 * An entity that is made again may get another id, which the work after it must then use.
 * @template {AppliedEdit | Draft} Work
 * @param {Work} work
 * @param {Map<string, string>} newIds
 * @returns {Work}
 */
function renumbered(work, newIds) {
  const inText = (/** @type {string} */ text) => text.replace(/\b\d+v\d+\b/g, (id) => newIds.get(id) ?? id);
  const { name, subject, created } = /** @type {Partial<AppliedEdit & Draft>} */ (work);
  return {
    ...JSON.parse(toJson(work), (_, part) => newIds.get(part) ?? part),
    created,
    name: name && inText(name),
    subject: subject && inText(subject),
    draft: "draft" in work && work.draft ? renumbered(work.draft, newIds) : undefined,
  };
}

/**
 * The id of a pool counts only while its member is still in it. Null if the user backs out.
 * @param {Draft} draft
 * @returns {Promise<Draft | null>}
 */
async function withPoolFound(draft) {
  const { path: [, name, , oldPool], member, changes } = draft;
  if (!member) return draft;
  const { pool } = (await find(componentPath(member, name))) ?? {};
  if (pool === oldPool) return draft;
  const meant = forPool(draft, name, pool ?? oldPool);
  const { size, value } = await get(meant.path);
  const choice = await ask(`Change ${meant.subject}?`,
    [`Your edit was for the pool of ${member}, which ${pool ? `is now ${pool}` : `has no ${name} now`}.`,
      `Pool ${pool ?? oldPool} has ${counted(size, "entity", "entities")} and holds ${brief(value)}.`,
      `Yours: ${changesText(changes)}`].map((line) => h("p", {}, line)),
    [{ key: "yes", text: "Change", style: ".primary" }]);
  return choice ? meant : null;
}

/**
 * Resolves to false if the user backs out.
 * @param {AppliedEdit} lost
 * @param {Map<string, string>} newIds
 */
async function repeat(lost, newIds) {
  const { name, method, path, body, draft, created, step } = renumbered(lost, newIds);
  if (draft) {
    const meant = await withPoolFound(draft);
    return meant !== null && sendDraft(meant);
  }
  if (step) throw new Error("That can only be done by hand. To go on, discard it under Review.");
  const destroys = method === "DELETE" && path.length === 2;
  if (destroys && !(await confirmDestroy(path[1], { unlessAlone: true }))) return false;
  const answer = await send({ name, method, path, body });
  if (created) newIds.set(created, answer.id);
  return true;
}

/** The same port may now serve another file, or the one in which the edits were kept. */
async function isRightLedger() {
  const { title } = model.health;
  const other = lostEdits().find((lost) => lost.title !== title);
  return !other || ask(`Apply edits of ${other.title} to ${title}?`,
    "Its ids may name other entities. If it has these edits already, they are made twice.",
    [{ key: "yes", text: "Apply here", style: ".danger" }]);
}

/** In their order, and no further than the first that fails, since the rest may build on it. */
export const repeatLostEdits = () => thenRefresh(async () => {
  if (!(await isRightLedger())) return;
  const newIds = new Map();
  const sessions = new Set();
  try {
    for (const lost of lostEdits()) {
      const isDone = await repeat(lost, newIds).catch((error) => {
        throw new Error(`${lost.name}. ${messageOf(error)}`, { cause: error });
      });
      if (!isDone) return;
      if (lost.created) sessions.add(lost.session);
      forget([lost]);
    }
  } finally {
    const left = lostEdits();
    update({
      applied: model.applied.map((one) => (left.includes(one) ? renumbered(one, newIds) : one)),
      drafts: model.drafts.map((one) => (sessions.has(one.session) ? renumbered(one, newIds) : one)),
    });
  }
});

export async function reviewLostEdits() {
  const list = discardable(lostEdits(),
    ({ name, title }) => (title === model.health.title ? name : `${name} (in ${title})`),
    (lost) => forget([lost]));
  const choice = await ask(`${counted(lostEdits().length, "edit")} that the ledger has lost`, list,
    [{ key: "discard", text: "Discard all", style: ".danger" },
      { key: "repeat", text: "Apply again", style: ".primary" }]);
  if (choice === "discard") forget(lostEdits());
  if (choice === "repeat") await repeatLostEdits();
}
