// Editors for values, made from the schema.
//
// An editor is {node, read}. What has not been touched goes back exactly as it came, and a number
// that has been typed goes as text: JavaScript never gets the chance to round it.
import { toJson } from "./changes.js";
import { button, counted, fill, h, link, scalarText } from "./dom.js";
import { keepLineBreaks } from "./line_breaks.js";
import { model } from "./model.js";

const ELEMENTS_AT_A_TIME = 50;

function resolve(type) {
  if (typeof type !== "string") return type.duration ? { scalar: type.duration } : type;
  return Object.hasOwn(model.schema.types, type) ? model.schema.types[type] : { scalar: type };
}

export const fieldsOf = (type) => resolve(type).fields;

export function typeText(type) {
  if (typeof type === "string") return type.replace(/^(\w+::)+/, "");
  if (type.fields) return "";
  if (type.array) return `${typeText(type.array)}[${type.length}]`;
  if (type.map) return `{${typeText(type.key)}: ${typeText(type.map)}}`;
  if (type.set) return `{${typeText(type.set)}}`;
  if (type.variant) return Object.keys(type.variant).join(" | ");
  if (type.duration) return `× ${type.unit.join("/").replace(/\/1$/, "")} s`;
  return type.vector ? `${typeText(type.vector)}[]` : `${typeText(type.optional)}?`;
}

function zeroOf(type) {
  const { scalar, fields, names, flags, bytes, array, length, vector, optional, map, set, variant } =
    resolve(type);
  if (fields) return Object.fromEntries(Object.entries(fields).map(([k, t]) => [k, zeroOf(t)]));
  if (names) return flags ? 0 : Object.keys(names)[0] ?? 0;
  if (variant) return Object.fromEntries(Object.entries(variant).slice(0, 1).map(([k, t]) => [k, zeroOf(t)]));
  if (array) return Array.from({ length }, () => zeroOf(array));
  if (vector || map || set) return [];
  if (optional) return null;
  if (bytes) return { hex: "00".repeat(bytes) };
  return { boolean: false, string: "", entity: "null" }[scalar] ?? 0;
}

const locked = () => !model.health.writable;

/** For a change that no input reports. */
const announce = (node) => node.dispatchEvent(new Event("input", { bubbles: true }));

function textEditor(selector, value, text, name, parse = (typed) => typed) {
  const node = h(selector, { value: text, ariaLabel: name, readOnly: locked(), spellcheck: false });
  const untouched = node.value;
  return { node, read: () => (node.value === untouched ? value : parse(node.value)) };
}

function linesEditor(value, name) {
  const { node } = textEditor("textarea", value, value, name);
  let exact = value;
  node.addEventListener("input", () => (exact = keepLineBreaks(exact, node.value)));
  return { node, read: () => exact };
}

function hexEditor(value, name) {
  const parse = (typed) => ({ hex: typed.replace(/\s/g, "") });
  const { node, read } = textEditor("input.mono", value, value.hex, name, parse);
  return { node: h(".inline", {}, node, h("span.type", {}, "hex")), read };
}

function entityEditor(value, name) {
  const parse = (typed) => typed.trim() || "null";
  const { node, read } = textEditor("input.mono", value, value ?? "null", name, parse);
  const go = value && value !== "null" && h("a", { href: link(["entities", value]) }, "open");
  return { node: h(".inline", {}, node, go), read };
}

function scalarEditor(kind, value, name) {
  if (kind === "boolean") {
    const node = h("input", { type: "checkbox", checked: value, ariaLabel: name, disabled: locked() });
    return { node, read: () => node.checked };
  }
  if (kind === "entity") return entityEditor(value, name);
  if (kind !== "string") {
    return textEditor("input.mono", value, scalarText(value), name, (typed) => typed.trim());
  }
  if (typeof value !== "string") return hexEditor(value, name);
  return /[\r\n]/.test(value) ? linesEditor(value, name) : textEditor("input", value, value, name);
}

function enumEditor(names, value, name) {
  const choices = [...new Set([...Object.keys(names), value])];
  const node = h("select", { ariaLabel: name, disabled: locked() },
    choices.map((choice) => h("option", { selected: choice === value }, String(choice))));
  return { node, read: () => choices[node.selectedIndex] };
}

/** What the value names stays in it, also a number or a name for several bits. */
function flagsEditor(names, value, name) {
  const given = value === 0 ? [] : String(value).split("|").filter((one) => names[one] !== 0);
  const isOneBit = ([, bits]) => /^10*$/.test(BigInt(bits).toString(2).replace("-", ""));
  const choices = [...new Set([...Object.entries(names).filter(isOneBit).map(([one]) => one), ...given])];
  const boxes = choices.map((one) => h("input", {
    type: "checkbox", checked: given.includes(one), ariaLabel: `${name} ${one}`, disabled: locked(),
  }));
  const chosen = () => choices.filter((_, at) => boxes[at].checked).join("|");
  const untouched = chosen();
  return {
    node: h(".inline.wrap", {}, choices.map((one, at) => h("label", {}, boxes[at], one))),
    read: () => (chosen() === untouched ? value : chosen() || 0),
  };
}

function fieldRow(label, type, inner, extra) {
  return h(".field", {},
    h(".label", {}, h("span.clip", { title: label }, label), type && h("span.type.clip", {}, type)),
    h(".control", {}, inner, extra));
}

function structEditor(fields, value) {
  const parts = Object.entries(fields).map(([name, type]) => (
    { name, type, editor: editor(type, value[name], name) }));
  return {
    node: h(".fields", {}, parts.map((p) => fieldRow(p.name, typeText(p.type), p.editor.node))),
    read: () => Object.fromEntries(parts.map((part) => [part.name, part.editor.read()])),
  };
}

/** Elements get their editors when they are first shown. */
function listEditor(type, values, name, growable) {
  const items = values.map((value) => ({ value }));
  const node = h(".fields");
  const editable = growable && !locked();
  let shown = ELEMENTS_AT_A_TIME;
  const then = (change) => () => {
    change();
    draw();
    announce(node);
  };
  const add = () => {
    items.push({ value: zeroOf(type) });
    shown = Math.max(shown, items.length);
  };
  const row = (item, at) => {
    item.editor ??= editor(type, item.value, `${name} ${at}`);
    const remove = editable && button(".quiet", "×", then(() => items.splice(at, 1)),
      { ariaLabel: `Remove ${name} ${at}` });
    return fieldRow(String(at), "", item.editor.node, remove);
  };
  function draw() {
    const hidden = items.length - shown;
    fill(node, items.slice(0, shown).map(row), h(".inline", {},
      items.length === 0 && h("span.type", {}, "empty"),
      hidden > 0 && button(".quiet", `Show more of ${counted(items.length, "element")}`,
        then(() => (shown *= 2))),
      editable && hidden <= 0 && button(".quiet", "+ Add", then(add), { ariaLabel: `Add to ${name}` })));
  }
  draw();
  return { node, read: () => items.map((item) => (item.editor ? item.editor.read() : item.value)) };
}

/** An optional inside another is written in a list, to tell the two kinds of nothing apart. */
function optionalEditor(type, value, name) {
  const listed = Boolean(resolve(type).optional);
  const slot = h(".grow");
  let inner = value === null ? null : editor(type, listed ? value[0] : value, name);
  const draw = () => {
    if (toggle.checked) inner ??= editor(type, zeroOf(type), name);
    fill(slot, toggle.checked ? inner.node : h("span.type", {}, "none"));
  };
  const toggle = h("input", {
    type: "checkbox", checked: value !== null, ariaLabel: `${name} has a value`,
    disabled: locked(), oninput: draw,
  });
  draw();
  const held = () => (listed ? [inner.read()] : inner.read());
  return { node: h(".inline", {}, toggle, slot), read: () => (toggle.checked ? held() : null) };
}

/** A list of keys with their values, in whichever form the map came. */
function mapEditor(key, mapped, value, name) {
  const pairs = Array.isArray(value) ? value : Object.entries(value);
  const entries = pairs.map(([first, second]) => ({ key: first, value: second }));
  const { node, read } = listEditor({ fields: { key, value: mapped } }, entries, name, true);
  const edited = () => read().map((entry) => [entry.key, entry.value]);
  return { node, read: () => (toJson(edited()) === toJson(pairs) ? value : edited()) };
}

/** What was typed for an alternative is kept while another is shown. */
function variantEditor(alternatives, value, name) {
  const [[held, given]] = Object.entries(value);
  const editors = new Map([[held, editor(alternatives[held], given, name)]]);
  const slot = h(".grow");
  const choice = enumEditor(alternatives, held, `${name} holds`);
  const current = () => {
    const type = alternatives[choice.read()];
    if (!editors.has(choice.read())) editors.set(choice.read(), editor(type, zeroOf(type), name));
    return editors.get(choice.read());
  };
  const draw = () => fill(slot, current().node);
  choice.node.addEventListener("input", draw);
  draw();
  return { node: h(".fields", {}, choice.node, slot), read: () => ({ [choice.read()]: current().read() }) };
}

export function editor(type, value, name) {
  const { scalar, fields, names, flags, array, vector, optional, map, key, set, variant } = resolve(type);
  if (scalar) return scalarEditor(scalar, value, name);
  if (fields) return structEditor(fields, value);
  if (names) return (flags ? flagsEditor : enumEditor)(names, value, name);
  if (map) return mapEditor(key, map, value, name);
  if (set) return listEditor(set, value, name, true);
  if (variant) return variantEditor(variant, value, name);
  if (optional) return optionalEditor(optional, value, name);
  return array || vector ? listEditor(array ?? vector, value, name, !array) : hexEditor(value, name);
}
