// The token: from the address, or else from the user.
import { fill, h, note } from "./dom.js";
import { model } from "./model.js";
import { refreshPage } from "./refresh.js";
import { setToken } from "./server.js";

/** @param {string} text */
const tokenIn = (text) => text.match(/#token=([!-~]*)/)?.[1];

/** It must not stay in the address bar, or in the history. Returns whether there was one. */
export function takeTokenFromAddress() {
  const token = tokenIn(location.hash);
  if (token === undefined) return false;
  setToken(token);
  history.replaceState(null, "", location.pathname);
  return true;
}

export function tokenForm() {
  const box = h("input.grow", { type: "password", ariaLabel: "Token", pattern: " *[!-~]+ *", required: true });
  const problem = h("p.problem", { role: "alert" });
  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    setToken(tokenIn(box.value) ?? box.value.trim());
    await refreshPage();
    fill(problem, model.connection === "locked" && "That is not this explorer's token.");
  }
  return h("form.token", { onsubmit }, h("h2", {}, "This explorer needs its token"),
    note("Paste the address that the program printed, or the token at its end. ",
      "Unless the program has a fixed one, each start makes a new token."),
    h(".inline", {}, box, h("button.primary", {}, "Open")), problem);
}
