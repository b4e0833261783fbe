/** Typing a personal number and a PIN, by touch or keyboard. */

import { byId, write } from "../elements.js";
import { explain } from "../request.js";
import { play } from "../sound.js";
import { pending, takePressed } from "./screen.js";
import { isOutage, isRevoked } from "./server.js";

const ABANDONED_MS = 20_000;
const NUMBER_DIGITS = 9;

const dialog = /** @type {HTMLDialogElement} */ (byId("keypad"));
const PIN_DIGITS = Number(dialog.dataset.pinDigits);

/** @type {string[]} Keys that have not been read yet. */
const keys = [];

dialog.addEventListener("click", (event) => {
  const button = /** @type {Element} */ (event.target).closest("button");
  if (!button) return;
  keys.push(button.value);
  // After a touch, Enter means "next" and not that key again.
  if (event.detail) /** @type {HTMLElement} */ (dialog.firstElementChild).focus();
});
addEventListener("keydown", (event) => {
  const { key, target } = event;
  const typing = () => dialog.open || pending() === "use-pin";
  // On a keyboard, the first digit does what the button does.
  if (/^\d$/.test(key) && !typing() && !byId("use-pin").hidden) byId("use-pin").click();
  const pressesButton = key === "Enter" && target instanceof HTMLButtonElement && dialog.contains(target);
  if (!typing() || pressesButton) return;
  keys.push(key);
  if (key === "Enter") event.preventDefault(); // "Use a PIN" may still have the focus, and would start afresh
});
byId("use-pin").addEventListener("click", () => (keys.length = 0));

/** Not a modal dialog: a page that goes full screen at the same touch would be drawn over it. @param {boolean} open */
function cover(open) {
  for (const part of document.body.children) part.toggleAttribute("inert", open && part !== dialog);
  if (open) dialog.show();
  else dialog.close();
}

/** @returns {Promise<string>} "Escape" when the person has gone. */
async function nextKey() {
  const end = performance.now() + ABANDONED_MS;
  while (!keys.length && performance.now() < end) {
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  return keys.shift() ?? "Escape";
}

/**
 * @param {string} prompt
 * @param {number} length It is complete at this length, or at Enter.
 * @param {boolean} secret
 * @returns {Promise<string | null>} null when cancelled.
 */
async function readDigits(prompt, length, secret) {
  write(byId("keypad-prompt"), prompt);
  let digits = "";
  for (;;) {
    write(byId("keypad-typed"), secret ? "•".repeat(digits.length) : digits);
    if (digits.length === length) return digits;
    const key = await nextKey();
    if (key === "Escape") return null;
    if (key === "Enter" && digits) return digits;
    if (key === "Backspace") digits = digits.slice(0, -1);
    if (/^\d$/.test(key)) {
      digits += key;
      write(byId("keypad-error"), "");
    }
  }
}

/**
 * Ask until `use` takes what was typed.
 * @template T
 * @param {(typed: {number: string, pin: string}) => Promise<T>} use
 * @returns {Promise<T | null>} null if they gave up.
 */
export async function withPin(use) {
  write(byId("keypad-error"), "");
  cover(true);
  try {
    for (;;) {
      const number = await readDigits(gettext("Your personal number"), NUMBER_DIGITS, false);
      const pin = number && (await readDigits(gettext("Your PIN"), PIN_DIGITS, true));
      if (!number || !pin) return null;
      try {
        return await use({ number, pin });
      } catch (error) {
        if (isOutage(error) || isRevoked(error)) throw error;
        write(byId("keypad-error"), explain(error));
        play("failure");
      }
    }
  } finally {
    cover(false);
    keys.length = 0;
    takePressed();
    write(byId("keypad-typed"), "");
  }
}
