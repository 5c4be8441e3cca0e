// The user's work that the ledger does not have: drafts, and edits that a session took with it.
import { toJson } from "./changes.js";
import { ask, button, counted, fill, h, link } from "./dom.js";
import { applyDraft, changesText, send, sendDraft, thenRefresh } from "./editing.js";
import { dropDraft, forget, lostEdits, model, update } from "./model.js";
import { refreshPage } from "./refresh.js";
import { messageOf } from "./server.js";

/** @typedef {import("./model.js").AppliedEdit} AppliedEdit */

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
 * An entity that is made again may get another id, which the edits after it must then use.
 * @param {AppliedEdit} lost
 * @param {Map<string, string>} newIds
 * @returns {AppliedEdit}
 */
const renumbered = (lost, newIds) => JSON.parse(toJson(lost), (key, part) =>
  (key === "created" ? part : newIds.get(part) ?? part));

/**
 * Resolves to false if the user backs out.
 * @param {AppliedEdit} lost
 * @param {Map<string, string>} newIds
 */
async function repeat(lost, newIds) {
  const { name, method, path, body, draft, created } = renumbered(lost, newIds);
  if (draft) return sendDraft(draft);
  if (path[0] === "undo" || path[0] === "redo") throw new Error("That can only be done by hand.");
  const answer = await send({ name, method, path, body });
  if (created) newIds.set(created, answer.id);
  return true;
}

/** In their order, and no further than the first that fails, since the rest may build on it. */
export const repeatLostEdits = () => thenRefresh(async () => {
  const newIds = new Map();
  try {
    for (const lost of lostEdits()) {
      const isDone = await repeat(lost, newIds).catch((error) => {
        throw new Error(`${lost.name}. ${messageOf(error)}`, { cause: error });
      });
      if (!isDone) return;
      forget([lost]);
    }
  } finally {
    const left = lostEdits();
    update({ applied: model.applied.map((one) => (left.includes(one) ? renumbered(one, newIds) : one)) });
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
