/** The recognition page: the camera or a photo, with a box and a card for each face. */

import { Camera, sendFrames } from "./camera.js";
import { distanceBar, formatDistance } from "./distance.js";
import { byId, complain, onPhotoChosen, write } from "./elements.js";
import { drawBoxes } from "./face-boxes.js";
import { explain, post } from "./request.js";

/**
 * @typedef {{id: number, name: string, distance: number}} Candidate
 * @typedef {object} Face
 * @property {[number, number, number, number]} box
 * @property {number} yaw
 * @property {string} result
 * @property {string | null} reason
 * @property {number | null} distance
 * @property {{id: number, name: string} | null} person
 * @property {Candidate[]} candidates
 * @typedef {{method: string, threshold: number, width: number, height: number, faces: Face[], preview?: string}} Reply
 */

const RUNNERS_UP = 3;
const STALE_MS = 2000; // with no newer reply, someone else may have stepped in front of the camera

const stage = byId("stage");
const chooser = /** @type {HTMLSelectElement} */ (byId("chooser"));
const camera = new Camera(/** @type {HTMLVideoElement} */ (stage.querySelector("video")), {
  chooser,
  onReady: startSending,
  onError: (error) => {
    show("nothing");
    complain(error.message);
  },
});

/** Drops whatever is on its way from the server. */
let cancel = () => {};
let expiry = 0;

/** @param {"nothing" | "camera" | "photo"} what */
function show(what) {
  cancel();
  stage.dataset.showing = what;
  byId("start").hidden = what === "camera";
  byId("stop").hidden = what !== "camera";
  forgetFaces();
  complain("");
}

function forgetFaces() {
  clearTimeout(expiry);
  for (const id of ["boxes", "faces", "summary"]) byId(id).replaceChildren();
}

function startSending() {
  const pressed = document.activeElement === byId("start");
  show("camera");
  if (pressed) byId("stop").focus();
  /** @param {Blob} image @param {AbortSignal} signal */
  async function recognise(image, signal) {
    const stream = chooser.selectedOptions[0]?.text || gettext("Camera"); // the history shows it
    draw(await post(location.pathname, { image, stream }, { signal }));
    clearTimeout(expiry);
    expiry = window.setTimeout(forgetFaces, STALE_MS);
  }
  cancel = sendFrames(camera, recognise, {
    onError: (error) => {
      forgetFaces();
      complain(explain(error));
    },
  });
}

/**
 * @param {string} url
 * @param {Record<string, File>} fields
 * @param {string} meanwhile
 * @param {(reply: any) => void} handle
 */
async function sendFile(url, fields, meanwhile, handle) {
  camera.close();
  show("nothing");
  byId("summary").classList.remove("visually-hidden");
  byId("summary").textContent = meanwhile;
  const sending = new AbortController();
  cancel = () => sending.abort();
  try {
    handle(await post(url, fields, { signal: sending.signal }));
  } catch (error) {
    if (sending.signal.aborted) return;
    show("nothing");
    complain(explain(error));
  }
}

/** @param {Reply} reply */
function showPhoto(reply) {
  stage.querySelector("img")?.setAttribute("src", reply.preview ?? "");
  stage.style.setProperty("--aspect", String(reply.width / reply.height));
  show("photo");
  draw(reply);
}

/** @param {File} video */
function sendVideo(video) {
  const url = byId("pick-video").dataset.url ?? "";
  return sendFile(url, { video }, gettext("Sending the video…"), (reply) => location.assign(reply.url));
}

/** @param {Reply} reply */
function draw(reply) {
  complain("");
  drawBoxes(byId("boxes"), reply, reply.faces.map((face, index) => marked(face, index, reply)));
  byId("faces").replaceChildren(...reply.faces.map((face) => card(face, reply)));
  byId("summary").classList.toggle("visually-hidden", reply.faces.length > 0);
  write(byId("summary"), reply.faces.map(title).join(", ") || gettext("No face was found."));
}

/** @param {Face} face */
function title(face) {
  return face.person?.name ?? face.reason ?? (face.result === "not_sure" ? gettext("Not sure") : gettext("Unknown"));
}

/** @param {string} tag @param {...(string | Node)} children */
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/**
 * @param {Face} face @param {number} index @param {Reply} reply
 * @returns {import("./face-boxes.js").Marked}
 */
function marked(face, index, reply) {
  const [x, y, width, height] = face.box;
  const left = stage.dataset.showing === "camera" ? reply.width - x - width : x; // the preview is mirrored
  const distance = face.distance === null ? "" : ` · ${formatDistance(face.distance)}`;
  const number = String(index + 1);
  const labels = [title(face) + distance, face.person?.name ?? number, number];
  return { box: [left, y, width, height], known: Boolean(face.person), labels };
}

/** @param {Face} face @param {Reply} reply */
function card(face, { threshold, method }) {
  const made = /** @type {DocumentFragment} */ (/** @type {HTMLTemplateElement} */ (byId("face-card")).content.cloneNode(true));
  const others = face.candidates.filter(({ id }) => id !== face.person?.id).slice(0, RUNNERS_UP);
  const slots = {
    name: [title(face)],
    distance: [face.distance === null ? "–" : distanceBar(face.distance, threshold)],
    threshold: [`${formatDistance(threshold)} (${method})`],
    yaw: [`${Math.round(face.yaw)}°`],
    "others-title": others.length ? [face.person ? gettext("Runners-up") : gettext("Nearest")] : [],
    others: others.flatMap(({ name, distance }) => [element("dt", name), element("dd", distanceBar(distance, threshold))]),
  };
  for (const [name, children] of Object.entries(slots)) {
    const slot = made.querySelector(`[data-slot=${name}]`);
    if (children.length) slot?.append(...children);
    else slot?.remove();
  }
  return made;
}

byId("start").addEventListener("click", () => camera.open());
byId("stop").addEventListener("click", () => {
  camera.close();
  show("nothing");
  byId("start").focus();
});
onPhotoChosen((image) =>
  image.type.startsWith("video/") ? sendVideo(image) : sendFile(location.pathname, { image }, gettext("Looking…"), showPhoto),
);
onPhotoChosen(sendVideo, "pick-video", "video-file");
