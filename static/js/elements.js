/** The parts that several pages have. */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * A screen reader would repeat words that are written again.
 * @param {Element} element
 * @param {string} words
 * @returns {boolean} Whether they are new.
 */
export function write(element, words) {
  const changed = element.textContent !== words;
  if (changed) element.textContent = words;
  return changed;
}

/** Show the page's `#problem`. @param {string} words Empty when all is well. */
export function complain(words) {
  write(byId("problem"), words);
  byId("problem").hidden = !words;
}

/** A button opens a hidden file input. Both are given by id. @param {(photo: File) => unknown} handle */
export function onPhotoChosen(handle, button = "pick", input = "photo") {
  const picker = /** @type {HTMLInputElement} */ (byId(input));
  byId(button).addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    for (const photo of picker.files ?? []) handle(photo);
    picker.value = ""; // so that the same one can be chosen again
  });
}
