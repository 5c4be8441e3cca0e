// A card shows one current value with its draft laid over it. A deck keeps cards up to date.
import { changesBetween, conflictsWith, overlay, partAt, toJson } from "./changes.js";
import { badge, button, fill, h, region } from "./dom.js";
import { applyDraft, conflictsText } from "./editing.js";
import { editor, fieldsOf } from "./editors.js";
import { draftFor, model, setDraft } from "./model.js";
import { messageOf } from "./server.js";

/**
 * @typedef {object} Card
 * @property {string} name
 * @property {string} subject
 * @property {string[]} path Where the value is read and written.
 * @property {any} type Null if it is not reflected.
 * @property {any} value
 * @property {any} [about] Data for the marks and tools in its header.
 */

export const WHY_READ_ONLY = "This explorer is read-only. To edit, start tarn serve with --write, " +
  "or set allow_writes in your program's ExplorerOptions.";

/** @param {Card} card */
function valueForm({ name, subject, path, type }) {
  const body = h(".body");
  const conflict = h("p.conflict", { role: "status" });
  const problem = h("p.problem", { role: "alert" });
  const apply = h("button.primary", { type: "submit" }, "Apply");
  const buttons = h(".inline", {}, button("", "Revert", revert), apply);
  const footer = h(".actions", {}, h(".grow", {}, conflict, problem), buttons);
  const form = h("form", { oninput, onsubmit, onkeydown: explainLock, onpointerdown: explainLock }, body, footer);

  /** @type {any} */
  let current;
  /** @type {{json: string, draft: unknown, base: any, read: () => any}} */
  let drawn;

  /** A draft from an earlier session may name fields that the type no longer has. */
  const changes = () =>
    (draftFor(path)?.changes ?? []).filter(({ at }) => partAt(current, at) !== undefined);

  function showState() {
    const conflicts = conflictsWith(current, changes());
    fill(conflict, conflicts.length > 0 && `Changed meanwhile: ${conflictsText(current, conflicts)}.`);
    buttons.hidden = !draftFor(path);
    footer.hidden = buttons.hidden && !problem.hasChildNodes();
  }

  /** @param {string} text */
  function showProblem(text) {
    fill(problem, text);
    showState();
  }

  function draw() {
    const { node, read } = editor(type, overlay(current, changes(), "to"), name);
    drawn = { json: toJson(current), draft: draftFor(path), base: overlay(current, changes(), "from"), read };
    fill(body, node);
    showState();
  }

  function oninput() {
    setDraft({ path, subject, changes: changesBetween(fieldsOf, type, drawn.base, drawn.read()) });
    drawn.draft = draftFor(path);
    showProblem("");
  }

  function revert() {
    setDraft({ path, subject, changes: [] });
    fill(problem);
    draw();
  }

  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    const draft = draftFor(path);
    if (!draft) return;
    apply.disabled = true;
    showProblem("");
    await applyDraft(draft).catch((error) => showProblem(messageOf(error)));
    apply.disabled = false;
  }

  /** @param {Event} event */
  function explainLock(event) {
    const triesToEdit = event instanceof KeyboardEvent
      ? /^(.|Backspace|Delete)$/u.test(event.key) && !((event.ctrlKey || event.metaKey) && /[ac]/.test(event.key))
      : event.target instanceof Element && event.target.matches(":disabled");
    if (triesToEdit && !model.health.writable) showProblem(WHY_READ_ONLY);
  }

  /**
   * Fields that have the focus stay, unless their draft has been applied or discarded.
   * @param {any} value
   */
  function show(value) {
    current = value;
    const isOutdated = drawn?.json !== toJson(value) && !form.matches(":focus-within");
    if (isOutdated || drawn.draft !== draftFor(path)) draw();
    else showState();
  }
  return { node: form, show };
}

/**
 * @param {Card} card
 * @param {(name: string, about: any) => {marks?: unknown, tools?: unknown}} decorate
 */
function valueCard(card, decorate) {
  const { name, type } = card;
  const fields = type && fieldsOf(type);
  const isTag = fields && Object.keys(fields).length === 0;
  const header = region("header", (/** @type {any} */ about) => {
    const { marks, tools } = decorate(name, about);
    return [h("h3.clip", { title: name }, name), isTag && badge("tag"),
      !type && badge("not reflected", "plain", "Describe the type and call tarn::reflect to see its fields"),
      marks, h("span.grow"), tools];
  });
  const form = type && !isTag ? valueForm(card) : null;
  return {
    node: h("section.card", { ariaLabel: name }, header.node, form?.node),
    /** @param {Card} now */
    show({ value, about }) {
      header.show(about);
      form?.show(value);
    },
  };
}

/** @param {Parameters<typeof valueCard>[1]} decorate */
export function deck(decorate) {
  const node = h(".deck");
  /** @type {Map<string, ReturnType<typeof valueCard>>} */
  const shown = new Map();

  /** @param {Card[]} cards */
  function show(cards) {
    const wanted = new Map(cards.map((card) => [toJson([card.path, card.type]), card]));
    for (const [key, old] of shown) {
      if (wanted.has(key)) continue;
      old.node.remove();
      shown.delete(key);
    }
    for (const [key, card] of wanted) {
      const one = shown.get(key) ?? valueCard(card, decorate);
      one.show(card);
      if (!shown.has(key)) node.append(one.node);
      shown.set(key, one);
    }
  }
  return { node, show };
}
