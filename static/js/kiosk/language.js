/**
 * The kiosk's language, and a visitor's choice of another. The page carries every language and stands in for
 * Django's catalog, since a reload would end full screen and needs the server.
 */

import { byId, write } from "../elements.js";

const CHOICE_MS = 30_000; // from the last touch
const PLURALS = ["zero", "one", "two", "few", "many", "other"]; // in the order of a catalog's forms

/** @type {Record<string, {name: string, rtl: boolean, words: Record<string, string | string[]>}>} */
const LANGUAGES = JSON.parse(byId("catalogs").textContent ?? "");
const page = document.documentElement;
const list = /** @type {HTMLDetailsElement} */ (byId("languages"));

let own = page.lang;
let chosenAt = -Infinity;
let touchedAt = -Infinity;

Object.assign(globalThis, {
  /** @param {string} text */
  gettext: (text) => LANGUAGES[page.lang].words[text] ?? text,
  /** @param {string} singular @param {string} plural @param {number} count */
  ngettext(singular, plural, count) {
    const forms = LANGUAGES[page.lang].words[singular] ?? [singular, plural];
    const rules = new Intl.PluralRules(page.lang);
    const used = PLURALS.filter((kind) => /** @type {string[]} */ (rules.resolvedOptions().pluralCategories).includes(kind));
    return forms[Math.min(used.indexOf(rules.select(count)), forms.length - 1)];
  },
  /** @param {string} format @param {unknown[] & Record<string, unknown>} values In order for %s, by name for %(name)s. */
  interpolate: (format, values) => format.replace(/%(?:\((\w+)\))?s/g, (_, name) => String(name ? values[name] : values.shift())),
});

/** @param {string} code */
function speak(code) {
  Object.assign(page, { lang: code, dir: LANGUAGES[code].rtl ? "rtl" : "ltr" });
  const labels = {
    language: LANGUAGES[code].name,
    translated: gettext("Translated from English by a language model, so there may be mistakes."),
    arriving: gettext("I am arriving"),
    leaving: gettext("I am leaving"),
    again: gettext("Try again"),
    "use-pin": gettext("Use a PIN"),
    undo: gettext("Undo"),
    upgrade: gettext("Load the new version"),
    "full-screen": gettext("Full screen and sound"),
    "key-delete": gettext("Delete"),
    "key-next": gettext("Next"),
    "key-cancel": gettext("Cancel"),
  };
  for (const [id, words] of Object.entries(labels)) write(byId(id), words);
  byId("cameras").setAttribute("aria-label", gettext("Camera"));
}

/** @param {string} code Empty for the browser's. */
export function setOwnLanguage(code) {
  own = code in LANGUAGES ? code : (byId("stage").dataset.browserLanguage ?? own);
}

/** Call this between visits. It goes back to the kiosk's language 30 seconds after the last touch. */
export function settleLanguage() {
  if (performance.now() - touchedAt < CHOICE_MS && (list.open || chosenAt > -Infinity)) return;
  [list.open, chosenAt] = [false, -Infinity];
  if (page.lang !== own) speak(own);
}

/** Ends a visitor's choice of language. @param {number} at When its result was shown; a later choice is the next person's. */
export function endChoice(at) {
  if (chosenAt < at) chosenAt = -Infinity;
}

list.addEventListener("click", (event) => {
  const link = /** @type {Element} */ (event.target).closest("a");
  if (!link) return;
  event.preventDefault();
  [list.open, chosenAt] = [false, performance.now()];
  speak(link.lang);
});
for (const touch of ["click", "keydown"]) addEventListener(touch, () => (touchedAt = performance.now()));
speak(own);
