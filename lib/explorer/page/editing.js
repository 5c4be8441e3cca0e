// From typed to applied, and back: every request that changes the ledger starts here.
import { conflictsWith, overlay, partAt } from "./changes.js";
import { ask, brief, count, h, toast } from "./dom.js";
import { dropDraft, model, update } from "./model.js";
import { refreshPage } from "./refresh.js";
import { address, failedWith, get, request } from "./server.js";

/**
 * @typedef {import("./model.js").Change} Change
 * @typedef {import("./model.js").Draft} Draft
 * @typedef {import("./model.js").Edit} Edit
 */

/**
 * @param {Edit} change
 * @param {Headers} headers
 * @param {string} [created]
 */
function record(change, headers, created) {
  const session = headers.get("Tarn-Session");
  if (!session) return; // it changed nothing
  const revision = Number(headers.get("Tarn-Revision"));
  const receipt = { session, revision, created, title: model.health.title };
  update({ applied: [...model.applied, { ...change, ...receipt }] });
}

/**
 * @param {Edit} change
 * @param {import("./server.js").Parameters} [parameters]
 */
export async function send(change, parameters) {
  const { answer, headers } = await request(change.method, address(change.path, parameters), change.body);
  record(change, headers, change.method === "POST" ? answer?.id : undefined);
  return answer;
}

/**
 * Whether `action` fails or not, the page then looks again: a hook may have changed anything.
 * @template Result
 * @param {() => Promise<Result>} action
 */
export async function thenRefresh(action) {
  try {
    return await action();
  } finally {
    if (model.connection === "online") await refreshPage();
  }
}

/**
 * @param {string} name
 * @param {string} method
 * @param {string[]} path
 * @param {unknown} [body]
 */
export const edit = (name, method, path, body) =>
  thenRefresh(() => send({ name, method, path, body }));

/** @param {string[]} at */
const fieldName = (at) => at.join(".") || "the value";

/** @param {Change[]} changes */
export const changesText = (changes) =>
  changes.map(({ at, to }) => `${fieldName(at)} = ${brief(to)}`).join(", ");

/**
 * @param {any} current
 * @param {Change[]} conflicts
 */
export const conflictsText = (current, conflicts) => conflicts
  .map(({ at, from }) => `${fieldName(at)} was ${brief(from)}, and is now ${brief(partAt(current, at))}`)
  .join("; ");

/**
 * Writes over nobody else's change without asking. Resolves to whether the draft is dealt with.
 * @param {Draft} draft
 */
export async function sendDraft(draft) {
  const { path, subject, changes } = draft;
  const [from, to] = [overlay(undefined, changes, "from"), overlay(undefined, changes, "to")];
  const change = { name: `Change ${subject}: ${changesText(changes)}`, method: "PATCH", path, draft };
  try {
    await send({ ...change, body: { from, to } }, { checked: true });
  } catch (error) {
    if (!failedWith(error, "changed")) throw error;
    const { value } = await get(path);
    const conflicts = conflictsWith(value, changes);
    const choice = conflicts.length === 0 ? "mine" : await ask(`${subject} has changed meanwhile`,
      [h("p", {}, `${conflictsText(value, conflicts)}.`), h("p", {}, `Yours: ${changesText(changes)}`)],
      [{ key: "theirs", text: "Drop mine", style: "" }, { key: "mine", text: "Overwrite", style: ".danger" }]);
    if (choice !== "mine") return choice === "theirs";
    await send({ ...change, body: to });
  }
  toast(`${subject} is changed`);
  return true;
}

/**
 * @param {Draft} draft
 * @param {string} name
 * @param {string} pool
 * @returns {Draft}
 */
export const forPool = (draft, name, pool) =>
  ({ ...draft, path: ["components", name, "pools", pool], subject: `${name} of pool ${pool}` });

/**
 * Asks whom an edit of a shared value is for, by what the pool is now. Null if it is for nobody.
 * @param {Draft} draft
 * @returns {Promise<Draft | null>}
 */
async function addressed(draft) {
  const [root, owner, kind, name] = draft.path;
  const isPool = root === "components";
  if (!isPool && kind !== "components") return draft;
  const { pool, pool_size: poolSize, size = poolSize } = await get(draft.path);
  const member = isPool ? (await get([...draft.path, "members"], { limit: 1 })).items[0]?.id : owner;
  const own = isPool ? { ...draft, member } : draft;
  if (!(size > 1)) return own;
  const shared = `${count(size)} entities share this value.`;
  const all = { key: "all", text: `All ${count(size)}`, style: isPool ? ".primary" : "" };
  if (isPool) return (await ask(`Change ${owner} for the whole pool?`, shared, [all])) ? own : null;

  const choice = await ask(`Change ${draft.subject} for whom?`,
    `${shared} If only this one changes, it gets a pool of its own.`,
    [all, { key: "one", text: "This entity", style: ".primary" }]);
  if (choice !== "all") return choice ? draft : null;
  return { ...forPool(draft, name, pool), member };
}

/**
 * Resolves to false if the user backs out. The draft then stays, as it does after a failure.
 * @param {Draft} draft
 */
export const applyDraft = (draft) => thenRefresh(async () => {
  const meant = await addressed(draft);
  if (!meant || !(await sendDraft(meant))) return false;
  dropDraft(draft);
  return true;
});

/**
 * The step may be another client's, or one that has been saved. Then it is an edit of its own,
 * until a move the other way takes it back.
 * @param {"undo" | "redo"} direction
 */
export const travel = (direction) => thenRefresh(async () => {
  const { answer: step, headers } = await request("POST", direction);
  const own = model.applied.find((one) =>
    one.session === headers.get("Tarn-Session") && (one.step ?? one.revision) === step.revision);
  const undone = direction !== (own?.step ? own.path[0] : "redo");
  const name = `${direction === "undo" ? "Undo" : "Redo"}: ${step.name}`;
  if (own) update({ applied: model.applied.map((one) => (one === own ? { ...one, undone } : one)) });
  else record({ name, method: "POST", path: [direction], step: step.revision }, headers);
  toast(name);
});
