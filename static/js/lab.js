/** The Lab: one frame from the camera or a file goes to the server, which draws its stages. */

import { Camera } from "./camera.js";
import { explain, post } from "./request.js";

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const picker = /** @type {HTMLInputElement} */ (part("photo"));
const camera = new Camera(/** @type {HTMLVideoElement} */ (part("preview")), {
  chooser: /** @type {HTMLSelectElement} */ (part("chooser")),
  onReady: () => showCamera(true),
  onError: ({ message }) => {
    showCamera(false);
    report("", message);
  },
});
let studying = new AbortController();

/** @param {boolean} on */
function showCamera(on) {
  const focused = document.activeElement?.matches("#start, #take");
  part("preview").hidden = part("take").hidden = !on;
  part("start").hidden = part("stages").hidden = on;
  if (focused) part(on ? "take" : "start").focus();
  if (on) report("");
}

/** @param {string} status @param {string} [problem] */
function report(status, problem = "") {
  part("status").textContent = status;
  part("problem").textContent = problem;
  part("problem").hidden = !problem;
}

/** The server asks for the frame again until it has prepared every method. @param {Blob} image */
async function study(image) {
  camera.close();
  showCamera(false);
  studying.abort();
  const { signal } = (studying = new AbortController());
  part("stages").replaceChildren();
  report(gettext("Looking…"));
  try {
    /** @type {{html?: string, done?: number, total?: number}} */
    let reply;
    while (!(reply = await post(location.pathname, { image }, { signal })).html) {
      report(`${gettext("Preparing the captures for every method:")} ${reply.done} / ${reply.total}`);
    }
    part("stages").replaceChildren(...new DOMParser().parseFromString(reply.html, "text/html").body.children);
    report(gettext("Done. The frame was not stored."));
  } catch (error) {
    if (!signal.aborted) report("", explain(error));
  }
}

part("start").addEventListener("click", () => camera.open());
part("take").addEventListener("click", async () => {
  const frame = await camera.grab();
  if (frame) await study(frame);
});
part("pick").addEventListener("click", () => picker.click());
picker.addEventListener("change", () => {
  for (const file of picker.files ?? []) void study(file);
  picker.value = "";
});
