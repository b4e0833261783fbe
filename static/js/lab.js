/** The Lab: one frame from the camera or a file goes to the server, which draws its stages. */

import { Camera } from "./camera.js";
import { byId, complain, onPhotoChosen } from "./elements.js";
import { explain, post } from "./request.js";

const camera = new Camera(/** @type {HTMLVideoElement} */ (byId("preview")), {
  chooser: /** @type {HTMLSelectElement} */ (byId("chooser")),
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
  byId("preview").hidden = byId("take").hidden = !on;
  byId("start").hidden = byId("stages").hidden = on;
  if (focused) byId(on ? "take" : "start").focus();
  if (on) report("");
}

/** @param {string} status @param {string} [problem] */
function report(status, problem = "") {
  byId("status").textContent = status;
  complain(problem);
}

/** The server asks for the frame again until it has prepared every method. @param {Blob} image */
async function study(image) {
  camera.close();
  showCamera(false);
  studying.abort();
  const { signal } = (studying = new AbortController());
  byId("stages").replaceChildren();
  report(gettext("Looking…"));
  try {
    /** @type {{html?: string, done?: number, total?: number}} */
    let reply;
    while (!(reply = await post(location.pathname, { image }, { signal })).html) {
      report(`${gettext("Preparing the captures for every method:")} ${reply.done} / ${reply.total}`);
    }
    byId("stages").replaceChildren(...new DOMParser().parseFromString(reply.html, "text/html").body.children);
    report(gettext("Done. The frame was not stored."));
  } catch (error) {
    if (!signal.aborted) report("", explain(error));
  }
}

byId("start").addEventListener("click", () => camera.open());
byId("take").addEventListener("click", async () => {
  const frame = await camera.grab();
  if (frame) await study(frame);
});
onPhotoChosen(study);
