// When the page asks the server again.

/** A list takes the program a pass over its ledger, so it rests this many times as long. */
const REST_FACTOR = 20;

/**
 * `show` never gets an answer that a later call has overtaken. Such a call ends with that later one.
 * @template Answer
 * @param {() => Promise<Answer> | Answer} load
 * @param {(answer: Answer) => unknown} show
 * @returns {() => Promise<void>}
 */
export function latest(load, show) {
  let calls = 0;
  let newest = Promise.resolve();
  /** @param {number} call */
  async function run(call) {
    const answer = await load();
    if (call === calls) show(answer);
    else await newest;
  }
  return () => (newest = run(++calls));
}

/**
 * For what is costly: it is skipped if it ran too lately, unless it is known to be outdated.
 * @param {() => Promise<unknown>} refresh
 * @returns {(outdated: boolean) => Promise<void>}
 */
export function paced(refresh) {
  let restUntil = 0;
  return async (outdated) => {
    const start = performance.now();
    if (!outdated && start < restUntil) return;
    await refresh();
    restUntil = performance.now() + (performance.now() - start) * REST_FACTOR;
  };
}

let refreshAll = async () => {};

/** @param {() => Promise<void>} refresh */
export const setPageRefresh = (refresh) => (refreshAll = refresh);

/** Fetches all that the page shows. It reports its own failures. */
export const refreshPage = () => refreshAll();
