// A card shows one value and takes edits to it. A deck keeps cards up to date.
import { toJson } from "./api.js";
import { badge, button, fill, h, toast } from "./dom.js";
import { changeIn, editor, fieldsOf } from "./editors.js";

function valueForm({ name, type, value, apply }) {
  const body = h(".body");
  const problem = h("p.problem", { role: "alert" });
  const footer = h(".actions", { hidden: true }, problem, button("", "Revert", reset),
    h("button.primary", { type: "submit" }, "Apply"));
  const form = h("form", {
    oninput: () => (footer.hidden = changeIn(current, value) === undefined),
    onsubmit: submit,
  }, body, footer);
  let current;

  function reset() {
    current = editor(type, value, name);
    fill(body, current.node);
    fill(problem);
    footer.hidden = true;
  }

  async function submit(event) {
    event.preventDefault();
    const change = changeIn(current, value);
    try {
      if (change === undefined || !(await apply(change))) return;
      form.dispatchEvent(new Event("applied", { bubbles: true }));
      // With no edits and no focus, the next refresh replaces the card.
      footer.hidden = true;
      form.querySelector(":focus")?.blur();
      toast(`${name} is changed`);
    } catch (error) {
      fill(problem, error.message.replace(/^body:\d+:\d+: /, ""));
    }
  }

  reset();
  return form;
}

/** `apply` sends a change, and resolves to whether it did. A null `type` is not reflected. */
export function valueCard({ name, type, value, marks, tools, apply }) {
  const fields = type && fieldsOf(type);
  const isTag = fields && Object.keys(fields).length === 0;
  return h("section.card", { ariaLabel: name },
    h("header", {}, h("h3.clip", { title: name }, name), isTag && badge("tag"),
      !type && badge("not reflected", "plain", "Describe the type and call tarn::reflect to see its fields"),
      marks, h("span.grow"), tools),
    type && !isTag && valueForm({ name, type, value, apply }));
}

const hasEdits = (card) => card.querySelector("form > .actions:not([hidden])") !== null;
const isInUse = (card) => hasEdits(card) || card.querySelector("form:focus-within") !== null;

/** `show` takes [key, data] pairs. A card that the user is working in is left alone. */
export function deck(makeCard) {
  const node = h(".deck");
  const cards = new Map();

  function show(entries) {
    const keys = new Set(entries.map(([key]) => key));
    for (const [key, { card }] of cards) {
      if (keys.has(key)) continue;
      card.remove();
      cards.delete(key);
    }
    for (const [key, data] of entries) {
      const old = cards.get(key);
      const json = toJson(data);
      if (old && (old.json === json || isInUse(old.card))) continue;
      const entry = { json, card: makeCard(key, data) };
      entry.card.addEventListener("applied", () => (entry.json = null));
      old ? old.card.replaceWith(entry.card) : node.append(entry.card);
      cards.set(key, entry);
    }
  }
  return { node, show };
}
