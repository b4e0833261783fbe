/** Small values that outlive a reload. A browser that blocks site data throws, and then remembers nothing. */

/** @param {string} name @returns {any} */
export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(`facesite.${name}`) ?? "null");
  } catch {
    return null;
  }
}

/** @param {string} name @param {unknown} value */
export function remember(name, value) {
  try {
    localStorage.setItem(`facesite.${name}`, JSON.stringify(value));
  } catch {
    // The kiosk still works until it is reloaded.
  }
}
