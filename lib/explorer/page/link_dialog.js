// Asks for the other end of a new link, and makes it. A refusal leaves the dialog as it was filled.
import { button, fill, h, reporting, shortName } from "./dom.js";
import { edit } from "./editing.js";
import { latest } from "./refresh.js";
import { entitySummary, search, TYPING_PAUSE_MS } from "./search.js";
import { messageOf } from "./server.js";

const SUGGESTIONS = 6;

/**
 * @param {string} question
 * @param {string} from
 * @param {string[]} relations Those to choose from.
 */
export function askForLink(question, from, relations) {
  const relation = h("select", { ariaLabel: "Relation", hidden: relations.length === 1 },
    relations.map((name) => h("option", { value: name }, shortName(name))));
  const matches = h(".matches");
  const problem = h("p.problem", { role: "alert" });
  let typing = 0;

  /** @param {string} to */
  async function linkTo(to) {
    const name = relation.value;
    try {
      await edit(`Link ${from} to ${to} by ${shortName(name)}`, "PUT", ["entities", from, "links", name, to]);
      dialog.close();
    } catch (error) {
      fill(problem, messageOf(error));
    }
  }

  const findMatches = () => search(box.value.trim(), { limit: SUGGESTIONS });
  const suggest = latest(findMatches, (found) => fill(matches,
    found.items.filter(({ id }) => id !== from).map((entity) =>
      h(".row", {}, button(".quiet", entitySummary(entity), () => linkTo(entity.id))))));

  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    const found = await findMatches();
    if (found.total === 1) return linkTo(found.items[0].id);
    return fill(problem, found.problem ?? (found.total > 1 ? "Several match: choose one." : "Nothing matches."));
  }

  const box = h("input.grow", {
    ariaLabel: "Target", placeholder: "An id, or a search", required: true, spellcheck: false, autofocus: true,
    oninput() {
      fill(problem);
      clearTimeout(typing);
      typing = setTimeout(reporting(suggest), TYPING_PAUSE_MS);
    },
  });
  const dialog = h("dialog", { onclose: () => dialog.remove() },
    h("form.stack", { onsubmit: reporting(onsubmit) }, h("h2", {}, question),
      h(".inline", {}, relation, box), matches, problem,
      h(".actions", {}, button("", "Cancel", () => dialog.close()), h("button.primary", {}, "Link"))));
  document.body.append(dialog);
  dialog.showModal();
  return suggest();
}
