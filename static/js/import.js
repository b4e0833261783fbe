/** Sends a folder one photo at a time, so that its size has no limit. */

import { RequestError, explain, post } from "./request.js";

const AT_ONCE = 2;
const TRIES = 5;

/** @param {string} id @returns {any} */
const element = (id) => document.getElementById(id);

/** @param {string} message */
function fail(message) {
  Object.assign(element("failure"), { textContent: message, hidden: false });
  showSending(false);
}

/** @param {boolean} sending */
function showSending(sending) {
  element("sending").hidden = !sending;
  element("choices").hidden = sending;
  if (sending) element("failure").hidden = true;
}

/** A file that cannot be read is left out, and the preview says so. @param {string} url @param {File} file */
async function send(url, file) {
  const bytes = await file.arrayBuffer().catch(() => null);
  for (let tried = 1; bytes; tried++) {
    try {
      return await post(url, { image: new Blob([bytes]) });
    } catch (error) {
      if (tried === TRIES || (error instanceof RequestError && error.status < 500)) throw error;
      await new Promise((resolve) => setTimeout(resolve, 1000 * tried));
    }
  }
}

/** @param {File[]} files */
async function sendFolder(files) {
  const listing = files.map((file) => [file.webkitRelativePath.replace(/^[^/]*\//, ""), file.size]);
  const { url, wanted } = await post(element("folder").action, { listing: new Blob([JSON.stringify(listing)]) });
  const bar = Object.assign(element("sent"), { max: wanted.length, value: 0 });
  const sender = async () => {
    for (let next; (next = wanted.shift()); bar.value++) await send(next.url, files[next.index]);
  };
  try {
    await Promise.all(Array.from({ length: AT_ONCE }, sender));
  } catch (error) {
    wanted.length = 0;
    await post(url, { close: "" }).catch(() => {}); // otherwise it expires by itself
    throw error;
  }
  await post(url, { received: "" });
  location.assign(url);
}

element("folder").addEventListener("submit", (/** @type {Event} */ event) => {
  event.preventDefault();
  showSending(true);
  sendFolder([...element("photos").files]).catch((error) => fail(explain(error)));
});

element("file").addEventListener("submit", (/** @type {Event} */ event) => {
  const limit = Number(element("file").dataset.maxBytes);
  if (element("id_file").files[0].size < limit - 2 ** 12) return;
  event.preventDefault();
  fail(interpolate(gettext("The file is larger than %s MB. Unpack it, and import the folder."), [limit / 2 ** 20]));
});

addEventListener("pageshow", () => showSending(false));
