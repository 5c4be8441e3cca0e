// From applied to saved.
import { ask, counted, h, toast } from "./dom.js";
import { applyDraft, thenRefresh } from "./editing.js";
import { model } from "./model.js";
import { address, failedWith, messageOf, request } from "./server.js";

/** Resolves to whether the save goes on. */
async function settleDrafts() {
  const { drafts, health } = model;
  if (drafts.length === 0) return true;
  const choice = await ask("Save what you have typed too?",
    `Not applied yet: ${drafts.map((draft) => draft.subject).join(", ")}.`,
    [...(health.unsaved_edits > 0 ? [{ key: "without", text: "Save without it", style: "" }] : []),
      { key: "apply", text: "Apply and save", style: ".primary" }]);
  if (choice !== "apply") return choice === "without";
  for (const draft of drafts) {
    try {
      if (!(await applyDraft(draft))) return false;
    } catch (error) {
      throw new Error(`Nothing was saved. ${draft.subject}: ${messageOf(error)}`, { cause: error });
    }
  }
  return true;
}

/** @param {string} conflict */
async function saveElsewhereOrReload(conflict) {
  const { can_save_as: canRename, can_reload: canReload, title, unsaved_edits: edits } = model.health;
  const name = h("input.grow", { ariaLabel: "File name", value: title.replace(/(\.[^.]*)?$/, "-edited$1") });
  const reloading = `Reload reads the file again, in place of ${counted(edits, "unsaved edit")}. ` +
    "Those made in this page are then offered again.";
  for (let problem = conflict; ;) {
    const choice = await ask("Not saved",
      [h("p.problem", {}, problem), canReload && h("p", {}, reloading),
        canRename && h("label.inline", {}, "Another name", name)],
      [canReload && { key: "reload", text: "Reload", style: "" },
        canRename && { key: "rename", text: "Save as", style: ".primary" }].filter(Boolean));
    if (!choice) return;
    const url = choice === "reload" ? "reload" : address(["save"], { as: name.value.trim() });
    try {
      await request("POST", url);
      toast(choice === "reload" ? "Reloaded" : `Saved as ${name.value.trim()}`);
      return;
    } catch (error) {
      problem = messageOf(error);
    }
  }
}

export const save = () => thenRefresh(async () => {
  if (!(await settleDrafts())) return;
  try {
    await request("POST", "save");
    toast("Saved");
  } catch (error) {
    if (!failedWith(error, "save_conflict")) throw error;
    await saveElsewhereOrReload(error.message);
  }
});
