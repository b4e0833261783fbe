/** Sends a folder one photo at a time, so that its size has no limit. */

import { byId, complain } from "./elements.js";
import { RequestError, explain, post } from "./request.js";

const AT_ONCE = 2;
const TRIES = 5;

const filesOf = (/** @type {string} */ id) => [...(/** @type {HTMLInputElement} */ (byId(id)).files ?? [])];

/** @param {string} message */
function fail(message) {
  complain(message);
  showSending(false);
}

/** @param {boolean} sending */
function showSending(sending) {
  byId("sending").hidden = !sending;
  byId("choices").hidden = sending;
  if (sending) complain("");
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
  const { url, wanted } = await post(byId("folder").dataset.url ?? "", { listing: new Blob([JSON.stringify(listing)]) });
  const bar = Object.assign(byId("sent"), { max: wanted.length, value: 0 });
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

byId("folder").addEventListener("submit", (/** @type {Event} */ event) => {
  event.preventDefault();
  showSending(true);
  sendFolder(filesOf("photos")).catch((error) => fail(explain(error)));
});

byId("file").addEventListener("submit", (/** @type {Event} */ event) => {
  const limit = Number(byId("file").dataset.maxBytes);
  if (filesOf("id_file")[0].size < limit - 2 ** 12) return;
  event.preventDefault();
  fail(interpolate(gettext("The file is larger than %s MB. Unpack it, and import the folder."), [limit / 2 ** 20]));
});

addEventListener("pageshow", () => showSending(false));
