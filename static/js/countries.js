/** The server knows countries' names only in English. The browser knows them in the page's language. */

import { locale } from "./locale.js";

const list = /** @type {HTMLSelectElement} */ (document.querySelector("select[name=country]"));
const chosen = list.value;
const names = new Intl.DisplayNames(locale(), { type: "region", fallback: "none" });
const countries = [...list.options].filter(({ value }) => value);
for (const country of countries) country.text = names.of(country.value) ?? country.text;
list.append(...countries.sort((one, other) => one.text.localeCompare(other.text, locale())));
list.value = chosen;
