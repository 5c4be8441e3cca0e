// The frame of the page: which view the address names, and the refresh that keeps it current.
//
// A view is {node, open(segments, parameters), refresh(edited)}.
import { ApiError, get, send, session, setToken } from "./api.js";
import { counted, fill, h, note, reporting, toast } from "./dom.js";
import { entities } from "./inspector.js";
import { overview } from "./overview.js";
import { pools } from "./pools.js";
import { resources } from "./resources.js";

const REFRESH_MS = 1000;
const views = new Map(Object.entries({ overview, entities, pools, resources }));
const main = document.querySelector("main");
const [title, status, live, save] =
  ["title", "status", "live", "save"].map((id) => document.getElementById(id));
let current = null;

function showStatus(text, tone) {
  status.className = `badge ${tone}`;
  if (status.textContent !== text) status.textContent = text;
}

async function fetchSession() {
  const [health, schema] = await Promise.all([get(["health"]), get(["schema"])]);
  Object.assign(session, { health, schema });
  title.textContent = health.title;
  document.title = health.title ? `${health.title} · tarn` : "tarn explorer";
  showStatus(...(health.writable ? ["writable", "teal"] : ["read-only", "plain"]));
  save.hidden = !health.can_save;
  save.disabled = health.unsaved_edits === 0;
  save.textContent = save.disabled ? "Saved" : `Save ${counted(health.unsaved_edits, "edit")}`;
}

function askForToken() {
  showStatus("locked", "amber");
  if (main.querySelector(".token")) return;
  current = null;
  const box = h("input.grow", { type: "password", ariaLabel: "Token", pattern: "[!-~]+", required: true });
  const onsubmit = (event) => {
    event.preventDefault();
    setToken(box.value);
    box.value = "";
    update(navigate);
  };
  fill(main, h("form.token", { onsubmit }, h("h2", {}, "This explorer needs its token"),
    note("It is the one in the program's ExplorerOptions."),
    h(".inline", {}, box, h("button.primary", {}, "Open"))));
}

async function navigate() {
  const [path, query] = location.hash.replace(/^#\/?/, "").split("?");
  const [first, ...segments] = path.split("/").map(decodeURIComponent);
  const name = views.has(first) ? first : "overview";
  for (const tab of document.querySelectorAll("nav a")) {
    tab.ariaCurrent = tab.hash === `#/${name}` ? "page" : null;
  }
  const { writable } = session.health;
  if (current?.name !== name || current.writable !== writable) {
    current = { name, writable, view: views.get(name)() };
    fill(main, current.view.node);
  }
  await current.view.open(segments, new URLSearchParams(query));
}

const refresh = (edited) => () =>
  (current?.writable === session.health.writable ? current.view.refresh(edited) : navigate());

/** Every change of the page goes through here, to start from the present schema. */
async function update(step, { quietly = false } = {}) {
  try {
    await fetchSession();
  } catch (error) {
    if (error.status === 401) return askForToken();
    return showStatus(error instanceof ApiError ? error.message : "offline", "red");
  }
  try {
    return await step();
  } catch (error) {
    return quietly ? console.warn(error) : toast(error.message, "failed");
  }
}

/** The token must not stay in the address bar, or in the history. */
function followAddress() {
  const token = location.hash.match(/^#token=(.*)/);
  if (token) {
    setToken(token[1]);
    history.replaceState(null, "", location.pathname);
  }
  return update(navigate);
}

async function keepCurrent() {
  if (live.checked && !document.hidden) await update(refresh(false), { quietly: true });
  setTimeout(keepCurrent, REFRESH_MS);
}

save.onclick = reporting(async () => {
  await send("POST", ["save"]);
  toast("Saved");
});
addEventListener("hashchange", followAddress);
addEventListener("edited", () => update(refresh(true)));
await followAddress();
setTimeout(keepCurrent, REFRESH_MS);
