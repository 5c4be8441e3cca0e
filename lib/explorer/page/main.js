// Which view the address names, and the refresh that keeps it current.
import { fill, toast } from "./dom.js";
import { askOtherTabs } from "./handover.js";
import { startHeader } from "./header.js";
import { entities } from "./inspector.js";
import { lostEdits, model, onChange, setCurrent, unsavedEdits } from "./model.js";
import { overview } from "./overview.js";
import { pools } from "./pools.js";
import { latest, setPageRefresh } from "./refresh.js";
import { resources } from "./resources.js";
import { failedWith, get, messageOf } from "./server.js";
import { takeTokenFromAddress, tokenForm } from "./token.js";

/**
 * @typedef {object} View
 * @property {HTMLElement} node
 * @property {(segments: any, parameters: URLSearchParams) => unknown} open It leaves the old place
 *   at once, before any answer comes.
 * @property {(outdated: boolean) => unknown} refresh
 */

const REFRESH_MS = 1000;
/** @type {Map<string, () => View>} */
const views = new Map(Object.entries({ overview, entities, pools, resources }));
const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const live = /** @type {HTMLInputElement} */ (document.getElementById("live"));

/** @type {{name: string, basis: string, view: View} | null} */
let current = null;
let shownRevision = 0;
let hasMissedAnswers = false;
let lastFailure = "";

/** A view is made anew when this changes. */
const basis = () => `${model.health.session} ${model.health.writable}`;

/** @param {string} segment One that was typed may have a lone `%`. */
function unescaped(segment) {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

function navigate() {
  if (!model.health.session || model.connection === "locked") return undefined;
  const [path, ...query] = location.hash.replace(/^#\/?/, "").split("?");
  const [first = "", ...segments] = path.split("/").filter(Boolean).map(unescaped);
  const name = views.has(first.toLowerCase()) ? first.toLowerCase() : "overview";
  for (const tab of document.querySelectorAll("nav a")) {
    tab.ariaCurrent = tab.getAttribute("href") === `#/${name}` ? "page" : null;
  }
  if (current?.name !== name || current.basis !== basis()) {
    current = { name, basis: basis(), view: (views.get(name) ?? overview)() };
    fill(main, current.view.node);
  }
  return current.view.open(segments, new URLSearchParams(query.join("?")));
}

const fetchCurrent = latest(() => Promise.all([get(["health"]), get(["schema"])]),
  ([health, schema]) => {
    const isFirst = !model.health.session;
    setCurrent(health, schema);
    if (isFirst) askOtherTabs();
  });

/** @param {boolean} outdated */
async function refresh(outdated) {
  await fetchCurrent();
  const mustOpen = hasMissedAnswers || current?.basis !== basis();
  if (!mustOpen && !outdated && !live.checked) return;
  const isEdited = shownRevision !== model.health.revision;
  shownRevision = model.health.revision;
  const mayBeStale = hasMissedAnswers;
  hasMissedAnswers = false;
  if (mustOpen) await navigate();
  if (!mustOpen || mayBeStale) await current?.view.refresh(outdated || isEdited || mayBeStale);
}

/**
 * The header tells of a lost connection. Any other failure is told once, not every second.
 * @param {() => unknown} step
 */
async function attempt(step) {
  try {
    await step();
    lastFailure = "";
  } catch (error) {
    if (failedWith(error, "unreachable", "bad_token")) {
      hasMissedAnswers = true;
    } else if (messageOf(error) !== lastFailure) {
      lastFailure = messageOf(error);
      toast(lastFailure, "failed");
    }
  }
}

async function keepCurrent() {
  if (!document.hidden || !current) await attempt(() => refresh(false));
  else if (model.applied.length > 0) await attempt(fetchCurrent); // to see them saved
  setTimeout(keepCurrent, REFRESH_MS);
}

/** Whether this tab has the only copy of some work. */
const holdsWork = () => model.drafts.length > 0 ||
  (model.connection === "online" ? lostEdits() : unsavedEdits()).length > 0;

onChange(() => {
  if (model.connection !== "locked" || main.querySelector(".token")) return;
  current = null;
  fill(main, tokenForm());
});
addEventListener("hashchange", () => attempt(async () => {
  const hasNewToken = takeTokenFromAddress();
  await Promise.all([navigate(), hasNewToken && refresh(true)]);
}));
addEventListener("beforeunload", (event) => holdsWork() && event.preventDefault());
setPageRefresh(() => attempt(() => refresh(true)));
startHeader();
takeTokenFromAddress();
await keepCurrent();
