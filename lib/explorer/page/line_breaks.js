// A textarea turns every line break into LF. This keeps the ones that the text really has.

/** @param {string} text */
const withLineFeeds = (text) => text.replace(/\r\n?/g, "\n");

/**
 * `exact` after one edit, which has left the textarea with `typed`. A new break is like the first.
 * @param {string} exact
 * @param {string} typed
 */
export function keepLineBreaks(exact, typed) {
  const shown = withLineFeeds(exact);
  const units = exact.match(/\r\n|[^]/g) ?? []; // one for each unit of `shown`
  const shorter = Math.min(shown.length, typed.length);
  let head = 0;
  while (head < shorter && shown[head] === typed[head]) head++;
  let tail = 0;
  while (head + tail < shorter && shown.at(-1 - tail) === typed.at(-1 - tail)) tail++;

  const lineBreak = exact.match(/\r\n?|\n/)?.[0] ?? "\n";
  const added = typed.slice(head, typed.length - tail).replaceAll("\n", lineBreak);
  const edited = units.slice(0, head).join("") + added + units.slice(units.length - tail).join("");
  // A lone CR that has come to stand before an LF would make one break of the two.
  return withLineFeeds(edited) === typed ? edited : typed.replaceAll("\n", lineBreak);
}
