// The controls that change what an entity has, or whether it exists.
import { ask, button, command, counted, h, link, shortName } from "./dom.js";
import { edit } from "./editing.js";
import { askForLink } from "./link_dialog.js";
import { unlink } from "./links.js";
import { model } from "./model.js";
import { get } from "./server.js";

/**
 * @param {string} id
 * @param {string} name
 */
export const componentPath = (id, name) => ["entities", id, "components", name];

/**
 * @param {string} question
 * @param {string} verb
 * @param {(string | false)[]} effects
 */
const confirmLoss = (question, verb, effects) => ask(question,
  [...effects, model.health.why_no_undo && "This cannot be undone."]
    .filter(Boolean).map((effect) => h("p", {}, effect)),
  [{ key: "yes", text: verb, style: ".danger" }]);

/**
 * @param {number} total
 * @param {string} name
 */
const heirsText = (total, name) =>
  `${counted(total, "instance")} will lose the inherited ${shortName(name)}.`;

/**
 * Tells the whole effect, by the server's plan. Resolves to whether the user agrees.
 * @param {string} id
 * @param {{unlessAlone?: boolean}} options With it, nothing is asked if no other entity is affected.
 */
export async function confirmDestroy(id, { unlessAlone } = {}) {
  const { destroyed, lost_values: values, lost_links: links } = await get(["entities", id, "dependents"]);
  const effects = [
    destroyed > 0 ? `${counted(destroyed, "other entity", "other entities")} will go too.`
      : "No other entity goes with it.",
    ...Object.entries(values).map(([name, total]) => heirsText(total, name)),
    ...Object.entries(links).map(([name, total]) =>
      `${counted(total, `${shortName(name)} link`)} from other entities will be removed.`),
  ];
  if (unlessAlone && destroyed === 0 && effects.length === 1) return true;
  return Boolean(await confirmLoss(`Destroy ${id}?`, "Destroy", effects));
}

/** @param {string} id */
async function destroy(id) {
  if (await confirmDestroy(id)) await edit(`Destroy ${id}`, "DELETE", ["entities", id]);
}

/** @param {{id: string, disabled: boolean, parent: string | null}} entity */
export function entityTools({ id, disabled, parent }) {
  const verb = disabled ? "Enable" : "Disable";
  const toggle = () => edit(`${verb} ${id}`, disabled ? "DELETE" : "PUT", componentPath(id, "tarn::Disabled"));
  const addChild = async () => {
    const child = await edit(`Add a child to ${id}`, "POST", ["entities"], { parent: id });
    location.hash = link(["entities", child.id]);
  };
  const move = () => askForLink(`Make ${id} a child of`, id, ["tarn::ChildOf"]);
  return model.health.writable && [
    command("", "Add child", addChild),
    button("", parent ? "Move…" : "Set parent…", move),
    parent && command("", "Detach", () => unlink(id, "tarn::ChildOf", parent)),
    command("", verb, toggle),
    command(".danger", "Destroy", () => destroy(id)),
  ];
}

/**
 * @param {string} id
 * @param {string} name
 * @param {boolean} enabled
 */
export function componentTools(id, name, enabled) {
  const path = componentPath(id, name);
  const verb = enabled ? "Disable" : "Enable";
  const toggle = () => edit(`${verb} ${name} of ${id}`, enabled ? "PUT" : "DELETE", [...path, "disabled"]);
  async function remove() {
    const { total } = await get([...path, "heirs"]);
    const effects = ["Its value is lost.", total > 0 && heirsText(total, name)];
    if (await confirmLoss(`Remove ${name} from ${id}?`, "Remove", effects)) {
      await edit(`Remove ${name} from ${id}`, "DELETE", path);
    }
  }
  return model.health.writable && [command(".quiet", verb, toggle), command(".quiet", "Remove", remove)];
}

/**
 * An arrow key changes the choice of a closed list, so choosing adds nothing yet.
 * @param {string} id
 * @param {string[]} names
 */
export function componentAdder(id, names) {
  const add = command("", "Add", () => edit(`Add ${choice.value} to ${id}`, "PUT", componentPath(id, choice.value)),
    { disabled: true });
  const choice = h("select", { ariaLabel: "Add a component", onchange: () => (add.disabled = false) },
    h("option", { disabled: true, selected: true }, "Add a component…"),
    names.map((name) => h("option", { value: name }, name)));
  return model.health.writable && names.length > 0 && h(".inline.adder", {}, choice, add);
}
