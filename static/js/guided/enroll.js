/** The steps of the enrollment page: consent, then the turn and its review or an upload, then sending. */

import { Camera, sendFrames } from "../camera.js";
import { byId, complain } from "../elements.js";
import { explain, post, RequestError } from "../request.js";
import { Coach, countOf } from "./coach.js";
import { Sweep } from "./sweep.js";

const FRAME_MS = 66;
const STEPS = ["consent", "turn", "review", "upload", "sending"];

const urlOf = (/** @type {string} */ id) => byId(id).dataset.url ?? "";

const coach = new Coach(byId("turn"));
const camera = new Camera(/** @type {HTMLVideoElement} */ (document.querySelector("video")), {
  chooser: /** @type {HTMLSelectElement} */ (byId("chooser")),
  onError: (error) => halt(error.message),
  onReady: () => {
    complain("");
    byId("retry").hidden = true;
  },
});
const slots = [...byId("review").querySelectorAll("li")];
/** The poses that the person has already, when only the missing ones are being filled. */
const kept = new Set(slots.filter((slot) => "kept" in slot.dataset).map((slot) => slot.dataset.pose));
let sweep = new Sweep(urlOf("turn"));
let stopFrames = () => {};

/** The frame of each pose that is to be saved. */
const chosen = () => new Map([...sweep.poses].filter(([pose]) => !kept.has(pose)));

/** The turn cannot go on until something is put right. @param {string} words */
function halt(words) {
  complain(words);
  coach.reset("", sweep.poses);
  byId("retry").hidden = false;
}

/** @param {string} step */
function show(step) {
  stopFrames();
  camera.close();
  complain("");
  for (const id of STEPS) byId(id).hidden = id !== step;
  byId(step).querySelector("h1")?.focus();
}

function turn() {
  show("turn");
  byId("retry").hidden = true;
  byId("finish").toggleAttribute("disabled", !chosen().size);
  coach.reset(gettext("Starting the camera…"), sweep.poses);
  void camera.open();
  stopFrames = sendFrames(camera, guide, { interval: FRAME_MS, quality: 0.9, onError: guidanceFailed });
}

/** @param {Blob} frame @param {AbortSignal} signal */
async function guide(frame, signal) {
  const guidance = await sweep.add(frame, signal);
  if (!camera.live) return; // it was lost meanwhile, and the page says so
  complain("");
  coach.show(guidance);
  byId("finish").toggleAttribute("disabled", !chosen().size);
  if (guidance.hint === "done" || (kept.size && kept.size + chosen().size === slots.length)) review();
}

/** @param {unknown} error */
function guidanceFailed(error) {
  if (!(error instanceof RequestError) || error.status >= 500 || error.status === 429) return complain(explain(error));
  stopFrames();
  camera.close();
  halt(error.message);
}

function review() {
  show("review");
  const frames = chosen();
  for (const slot of slots) {
    const frame = frames.get(slot.dataset.pose ?? "");
    const [gap, image] = /** @type {[HTMLElement, HTMLImageElement]} */ ([...slot.children]);
    URL.revokeObjectURL(image.src);
    if (frame) image.src = URL.createObjectURL(frame);
    gap.hidden = Boolean(frame);
    image.hidden = !frame;
  }
  byId("summary").textContent = countOf(kept.size + frames.size, slots.length);
  byId("resume").hidden = kept.size + frames.size === slots.length;
  byId("save").toggleAttribute("disabled", !frames.size);
}

function save() {
  const body = new FormData();
  for (const [pose, image] of [...chosen()].sort(([a], [b]) => Number(a) - Number(b))) {
    body.append("pose", pose);
    body.append("image", image, `${pose}.jpg`);
  }
  if (kept.size) body.append("fill", "on");
  return send(body, "review");
}

/** @param {FormData} body @param {string} from The step to go back to, with nothing lost, if this fails. */
async function send(body, from) {
  show("sending");
  try {
    location.replace((await post(urlOf("sending"), body)).url);
  } catch (error) {
    show(from);
    complain(explain(error));
  }
}

/** @param {() => void} next */
async function agree(next) {
  try {
    await post(urlOf("consent"), { wording: byId("consent").dataset.wording ?? "" });
  } catch (error) {
    return complain(explain(error));
  }
  next();
}

function retake() {
  sweep = new Sweep(urlOf("turn"));
  turn();
}

const ACTIONS = {
  agree: () => agree(turn),
  "agree-to-upload": () => agree(() => show("upload")),
  "use-photos": () => show("upload"),
  "use-camera": retake,
  retry: turn,
  finish: review,
  resume: turn,
  retake,
  save,
};
for (const [id, action] of Object.entries(ACTIONS)) byId(id).addEventListener("click", action);

byId("upload").addEventListener("submit", (event) => {
  event.preventDefault();
  void send(new FormData(/** @type {HTMLFormElement} */ (event.target)), "upload");
});
