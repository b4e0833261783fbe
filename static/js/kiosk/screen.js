/** One large state at a time. The words are a live region, so each change reaches a screen reader. */

import { byId, write } from "../elements.js";

/**
 * @typedef {"starting" | "idle" | "searching" | "left" | "right" | "in" | "out" | "repeated" | "undone" |
 *   "refused" | "trouble" | "offline" | "saved"} State
 * @typedef {"undo" | "swap" | "again" | "use-pin" | "arriving" | "leaving"} Action
 */

/** @type {Action[]} */
const ACTIONS = ["undo", "swap", "again", "use-pin", "arriving", "leaving"];

const SETTLE_MS = 400;

/** @type {Action | null} */
let pressed = null;

for (const action of ACTIONS) byId(action).addEventListener("click", () => (pressed = action));

/** The button that was pressed and has not been acted on yet. */
export const pending = () => pressed;

export function takePressed() {
  const action = pressed;
  pressed = null;
  return action;
}

/**
 * @param {State} state
 * @param {string} headline
 * @param {string} detail
 * @param {Action[]} actions
 * @returns {boolean} Whether the state is a new one.
 */
export function show(state, headline, detail = "", actions = ["use-pin"]) {
  const { dataset } = byId("stage");
  const changed = dataset.state !== state;
  dataset.state = state;
  write(byId("headline"), headline);
  write(byId("detail"), detail);
  for (const action of ACTIONS) byId(action).hidden = !actions.includes(action);
  if (changed) holdOff();
  return changed;
}

/** Disables Undo and Swap for a moment, so that a tap meant for the previous screen changes no entry. */
function holdOff() {
  const buttons = [byId("undo"), byId("swap")];
  for (const button of buttons) button.inert = true;
  setTimeout(() => buttons.forEach((button) => (button.inert = false)), SETTLE_MS);
}

/** Wait, but no longer than until a button is pressed. @param {number} milliseconds */
export async function pause(milliseconds) {
  const end = performance.now() + milliseconds;
  do {
    await new Promise((resolve) => setTimeout(resolve, Math.min(50, end - performance.now())));
  } while (!pressed && performance.now() < end);
}
