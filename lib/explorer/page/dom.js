// Small pieces that the views share. Text reaches the page only as text nodes: the server's
// Content-Security-Policy makes any assignment of markup throw.
import { address } from "./server.js";

const present = (children) => children.flat(2).filter((child) => child || child === 0);

/** h("a.link.small", {href}, "text", child). Children that are false or null are left out. */
export function h(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = Object.assign(document.createElement(tag || "div"), properties);
  element.classList.add(...classes);
  element.append(...present(children));
  return element;
}

export const fill = (element, ...children) => element.replaceChildren(...present(children));

export const count = (number) => number.toLocaleString("en-US");

export const counted = (number, one, many = `${one}s`) =>
  `${count(number)} ${number === 1 ? one : many}`;

export function bytes(number) {
  const units = ["B", "kB", "MB", "GB", "TB"];
  let unit = 0;
  for (; Math.abs(number) >= 999.5; unit++) number /= 1000;
  return `${unit ? number.toPrecision(3) : number} ${units[unit]}`;
}

export const scalarText = (value) => (Object.is(value, -0) ? "-0.0" : String(value));

/** Never inside a character, which may be several code points of several units each. */
function cutShort(text, room) {
  if (text.length <= room) return text;
  return `${text.slice(0, new Intl.Segmenter().segment(text).containing(Math.max(room, 0)).index)}…`;
}

/** A value on one line, cut short. */
export function brief(value, room = 120) {
  if (value === null || typeof value !== "object") return cutShort(scalarText(value), room);
  const isList = Array.isArray(value);
  let text = "";
  for (const [key, part] of isList ? value.entries() : Object.entries(value)) {
    if (text.length > room) return `${isList ? "[" : "{"}${text}…`;
    text += `${text ? ", " : ""}${isList ? "" : `${key}: `}${brief(part, room - text.length)}`;
  }
  return isList ? `[${text}]` : `{${text}}`;
}

export const shortName = (name) => name.replace(/^tarn::/, "");

export const link = (segments, parameters) => `#/${address(segments, parameters)}`;

export const entityLink = (id) => h("a.id", { href: link(["entities", id]) }, id);

export const badge = (text, tone = "plain", title = "") =>
  h(`span.badge.${tone}`, { title }, text);

export const entityMarks = (entity) => [
  entity.prefab && badge("prefab", "violet"),
  entity.disabled && badge("disabled", "amber"),
];

export const note = (...children) => h("p.note", {}, ...children);

export function toast(message, tone = "done") {
  const element = h(`.toast.${tone}`, { onclick: () => element.remove() }, message);
  document.getElementById("toasts").append(element);
  setTimeout(() => element.remove(), tone === "done" ? 2500 : 8000);
}

/** Makes a handler whose failure the user gets to see. */
export const reporting = (action) => async (event) => {
  try {
    await action(event);
  } catch (error) {
    toast(error.message, "failed");
  }
};

export const button = (selector, text, action, properties = {}) =>
  h(`button${selector}`, { type: "button", onclick: reporting(action), ...properties }, text);

/** A button that changes the ledger: the second click of a double click does nothing, and nor does
 * one while the first is at work. */
export function command(selector, text, action, properties) {
  let isAtWork = false;
  return button(selector, text, async (event) => {
    if (isAtWork || event.detail > 1) return;
    isAtWork = true;
    try {
      await action();
    } finally {
      isAtWork = false;
    }
  }, properties);
}

/** Resolves to the key of the choice that was made, or to "" for none. */
export function ask(question, detail, choices) {
  const choose = (key) => () => dialog.close(key);
  const dialog = h("dialog", {}, h("h2", {}, question), h(".note", {}, detail),
    h(".actions", {}, button("", choices.length ? "Cancel" : "Close", choose("")),
      choices.map(({ key, text, style }) => button(style, text, choose(key)))));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue);
    };
  });
}

/** For one page of a list. `go` takes the offset of another. */
export function pager({ total, offset, limit, items }, go) {
  const last = Math.max(Math.ceil(total / limit) - 1, 0) * limit;
  const step = (text, title, to) =>
    button(".quiet", text, () => go(to), { title, ariaLabel: title, disabled: to === offset });
  const range = items.length < total && items.length > 0
    ? `${count(offset + 1)}–${count(offset + items.length)} of ${count(total)}`
    : `${count(total)} in all`;
  return h(".pager", {}, h("span", {}, range), (total > limit || offset > 0) && [
    step("«", "First page", 0),
    step("‹", "Previous page", Math.min(Math.max(offset - limit, 0), last)),
    step("›", "Next page", Math.min(offset + limit, last)),
    step("»", "Last page", last),
  ]);
}

/** A part of the page that is drawn again only when its data has changed, so that a refresh takes
 * neither the focus nor a selection. */
export function region(selector, draw) {
  const node = h(selector);
  let shown;
  const show = (...data) => {
    const key = JSON.stringify(data);
    if (key !== shown) fill(node, draw(...data));
    shown = key;
  };
  return { node, show };
}
