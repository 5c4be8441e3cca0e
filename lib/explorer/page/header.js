// The top of the page, which shows the model: the connection, and what is typed, applied and saved.
import { ask, button, command, counted, h, region, reporting } from "./dom.js";
import { travel } from "./editing.js";
import { lostEdits, model, onChange, unsavedEdits } from "./model.js";
import { repeatLostEdits, reviewDrafts, reviewLostEdits } from "./recovery.js";
import { save } from "./saving.js";
import { WHY_READ_ONLY } from "./value_card.js";

const TROUBLES = new Map([
  ["waiting", "The program is not answering. It may be busy or paused."],
  ["offline", "The program cannot be reached. It may have stopped."],
]);

/** @param {string} id */
const element = (id) => /** @type {HTMLButtonElement} */ (document.getElementById(id));

/**
 * Text that stays is left alone, or a screen reader would read it out again.
 * @param {string} id
 * @param {string} text
 * @param {Partial<HTMLButtonElement>} [properties]
 */
function show(id, text, properties) {
  const node = Object.assign(element(id), properties);
  if (node.textContent !== text) node.textContent = text;
}

function showStatus() {
  const { connection, health } = model;
  const [text, tone] = {
    connecting: ["connecting", "plain"],
    online: health.writable ? ["writable", "teal"] : ["read-only", "plain"],
    waiting: ["not answering", "amber"],
    offline: ["offline", "red"],
    locked: ["locked", "amber"],
  }[connection];
  show("status", text, { className: `badge ${tone}`, title: text === "read-only" ? WHY_READ_ONLY : "" });
  show("title", health.title ?? "");
  document.title = health.title ? `${health.title} · tarn` : "tarn explorer";
  document.body.classList.toggle("stale", TROUBLES.has(connection));
}

function saveText() {
  const { drafts, health, connection } = model;
  if (health.unsaved_edits > 0) return `Save ${counted(health.unsaved_edits, "edit")}`;
  return drafts.length > 0 || lostEdits().length > 0 || connection !== "online" ? "Save" : "Saved";
}

function showButtons() {
  const { drafts, health } = model;
  const isCutOff = model.connection !== "online";
  const hidden = !health.writable || Boolean(health.why_no_undo);
  show("undo", "Undo", { hidden, disabled: isCutOff || !health.undo, title: health.undo ?? "" });
  show("redo", "Redo", { hidden, disabled: isCutOff || !health.redo, title: health.redo ?? "" });
  show("no-undo", "No undo: why?", { hidden: !health.writable || !health.why_no_undo });
  show("drafts", `${drafts.length} not applied`, { hidden: drafts.length === 0 });
  show("save", saveText(), {
    hidden: !health.can_save,
    disabled: isCutOff || health.unsaved_edits + drafts.length === 0,
  });
}

/**
 * @param {string} connection
 * @param {number} lost
 * @param {number} unsaved
 */
function notices(connection, lost, unsaved) {
  const trouble = TROUBLES.get(connection);
  if (trouble) {
    return h(".notice.red", {}, `${trouble} What you see may be out of date. The page keeps what `,
      "you type, and goes on when the program is back.");
  }
  if (connection === "locked") {
    return unsaved > 0 && h(".notice.amber", {}, `This tab has ${counted(unsaved, "edit")} that `,
      "the program had not saved. Open the new address to be offered them again.");
  }
  return lost > 0 && h(".notice.amber", {},
    h("span.grow", {}, `${counted(lost, "unsaved edit was", "unsaved edits were")} lost when the `,
      "program restarted or reloaded."),
    button("", "Review", reviewLostEdits), command(".primary", "Apply again", repeatLostEdits));
}

/**
 * In a field, the keys for undo are the field's own.
 * @param {KeyboardEvent} event
 */
function pressButton(event) {
  if (!(event.ctrlKey || event.metaKey) || event.altKey || document.querySelector("dialog")) return;
  const id = { s: "save", z: event.shiftKey ? "redo" : "undo", y: "redo" }[event.key.toLowerCase()];
  const isTyping = document.activeElement?.matches("input:not([type=checkbox]), textarea");
  if (!id || element(id).hidden || (isTyping && id !== "save")) return;
  event.preventDefault();
  element(id).click();
}

export function startHeader() {
  const bar = region("", notices);
  element("notices").append(bar.node);
  const draw = () => {
    showStatus();
    showButtons();
    bar.show(model.connection, lostEdits().length, unsavedEdits().length);
  };
  draw();
  onChange(draw);
  element("undo").onclick = reporting(() => travel("undo"));
  element("redo").onclick = reporting(() => travel("redo"));
  element("no-undo").onclick = () =>
    ask("Edits cannot be undone", `They are made, but not recorded: ${model.health.why_no_undo}.`, []);
  element("drafts").onclick = reporting(reviewDrafts);
  element("save").onclick = reporting(save);
  addEventListener("keydown", pressButton);
}
