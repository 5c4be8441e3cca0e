// After a restart, the new address tends to open in a new tab. That tab takes over the work of
// those that are still with an earlier session.
import { draftFor, model, update } from "./model.js";
import { refreshPage } from "./refresh.js";

const channel = new BroadcastChannel("handover");
const thisTab = crypto.getRandomValues(new Uint32Array(2)).join();

/** @param {{tab: string, session: string}} newcomer */
function handOver({ tab, session }) {
  const { drafts, applied, health } = model;
  if (health.session === session || drafts.length + applied.length === 0) return;
  channel.postMessage({ to: tab, drafts, applied });
  update({ drafts: [], applied: [] });
}

/** @param {Pick<typeof model, "drafts" | "applied">} work */
function takeOver({ drafts, applied }) {
  update({
    drafts: [...model.drafts, ...drafts.filter(({ path }) => !draftFor(path))],
    applied: [...applied, ...model.applied],
  });
  return refreshPage();
}

channel.addEventListener("message", (/** @type {MessageEvent} */ { data }) =>
  (data.session ? handOver(data) : data.to === thisTab && takeOver(data)));

export const askOtherTabs = () => channel.postMessage({ tab: thisTab, session: model.health.session });
