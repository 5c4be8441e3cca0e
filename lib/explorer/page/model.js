// All that the page knows of edits. Views draw from it, and keep no such state of their own.
//
//   typed    A draft, by the path of its value. It outlives its card, and a reload of the page.
//   applied  The server has it. The page keeps a copy, with the server's session and revision.
//   saved    The server's saved revision has reached it, and the page forgets it.
//   lost     It was applied in a session that has ended, and was not seen to be saved.
//   current  What the server last said. A draft is laid over that, and conflicts with it where a
//            field is no longer what it was when the typing began.
import { toJson } from "./changes.js";

/**
 * @typedef {import("./changes.js").Change} Change
 * @typedef {"connecting" | "online" | "waiting" | "offline" | "locked"} Connection
 *
 * @typedef {object} Health The answer of `/health`.
 * @property {string} title
 * @property {number} entities
 * @property {boolean} writable
 * @property {boolean} can_save
 * @property {boolean} can_save_as
 * @property {boolean} can_reload
 * @property {string} session
 * @property {number} revision
 * @property {number} saved_revision
 * @property {number} unsaved_edits
 * @property {string | null} undo
 * @property {string | null} redo
 * @property {string | null} why_no_undo
 *
 * @typedef {Record<string, Record<string, any>>} Schema The answer of `/schema`.
 *
 * @typedef {object} Draft
 * @property {string[]} path
 * @property {string} subject As in "Health of 7v0".
 * @property {Change[]} changes
 * @property {string} [session] The one in which it was last typed in.
 * @property {string} [member] An entity in its pool, since another session numbers new pools anew.
 *
 * @typedef {object} Edit A request that changes the ledger.
 * @property {string} name
 * @property {string} method
 * @property {string[]} path
 * @property {any} [body]
 * @property {Draft} [draft] The one that it applies.
 * @property {number} [step] The revision of the edit that it undoes or redoes.
 *
 * @typedef {object} Receipt
 * @property {string} session
 * @property {number} revision
 * @property {string} title
 * @property {string} [created] The id of the entity that it made.
 * @property {boolean} [undone]
 *
 * @typedef {Edit & Receipt} AppliedEdit
 */

const kept = JSON.parse(sessionStorage.getItem("edits") ?? "{}");

/** No view is made until `health` and `schema` have come. */
export const model = {
  connection: /** @type {Connection} */ ("connecting"),
  health: /** @type {Health} */ ({}),
  schema: /** @type {Schema} */ ({}),
  drafts: /** @type {Draft[]} */ (kept.drafts ?? []),
  applied: /** @type {AppliedEdit[]} */ (kept.applied ?? []),
};

/** @type {(() => void)[]} */
const listeners = [];

/** @param {() => void} listener */
export const onChange = (listener) => listeners.push(listener);

function keepForReload() {
  try {
    sessionStorage.setItem("edits", toJson({ drafts: model.drafts, applied: model.applied }));
  } catch {
    sessionStorage.removeItem("edits"); // It is full. The page still asks before it is left.
  }
}

/**
 * The one way to change the model.
 * @param {Partial<typeof model>} parts
 */
export function update(parts) {
  Object.assign(model, parts);
  if (parts.drafts || parts.applied) keepForReload();
  for (const listener of listeners) listener();
}

/**
 * @param {Health} health
 * @param {Schema} schema
 */
export function setCurrent(health, schema) {
  const applied = model.applied.filter(
    (edit) => edit.session !== health.session || edit.revision > health.saved_revision);
  update({ health, schema, ...(applied.length < model.applied.length && { applied }) });
}

/** @param {string[]} path */
export const draftFor = (path) => model.drafts.find((draft) => toJson(draft.path) === toJson(path));

/** @param {Draft} draft Without changes, it only removes the one that there was. */
export function setDraft(draft) {
  const old = draftFor(draft.path);
  const others = model.drafts.filter((other) => other !== old);
  const { session } = model.health;
  update({ drafts: draft.changes.length > 0 ? [...others, { ...draft, session }] : others });
}

/** @param {Draft} draft One that has been typed over since stays. */
export const dropDraft = (draft) =>
  update({ drafts: model.drafts.filter((other) => other !== draft) });

/** @param {AppliedEdit[]} edits */
export const forget = (edits) =>
  update({ applied: model.applied.filter((edit) => !edits.includes(edit)) });

export const unsavedEdits = () => model.applied.filter((edit) => !edit.undone);

export function lostEdits() {
  const { session } = model.health;
  return session ? unsavedEdits().filter((edit) => edit.session !== session) : [];
}
