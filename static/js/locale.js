/** How the page's language writes times and numbers. */

/** The browser's own variety where it is of that language, such as en-GB. Digits are those of the keypad. */
export function locale() {
  const page = document.documentElement.lang;
  const same = navigator.language.split("-")[0] === page.split("-")[0];
  return new Intl.Locale(same ? navigator.language : page, { numberingSystem: "latn" }).toString();
}

/** @param {number} value @param {number} digits After the decimal mark. */
export const decimal = (value, digits) =>
  value.toLocaleString(locale(), { minimumFractionDigits: digits, maximumFractionDigits: digits, useGrouping: false });
