/**
 * The kiosk is one loop: wait for someone, take their visit, show how it ended. Whatever goes wrong,
 * the loop says so and comes round again, so the kiosk recovers without anyone's help.
 */

import { Camera } from "../camera.js";
import { byId } from "../elements.js";
import { keepForOffline } from "../offline.js";
import { RequestError } from "../request.js";
import { play } from "../sound.js";
import { attempt } from "./attempt.js";
import { noteCameraReady, reloadIfSafe } from "./display.js";
import { withPin } from "./keypad.js";
import { endChoice, settleLanguage } from "./language.js";
import { hasMoved } from "./lookout.js";
import { offlineRound } from "./offline.js";
import { offerChanges, showRejection } from "./results.js";
import { pause, pending, show, takePressed } from "./screen.js";
import { call, refusedWith } from "./server.js";
import { keepInTouch, kiosk, line, lose } from "./upkeep.js";

const LOOK_MS = 200;
const STILL_ROOM_MS = 5000; // between frames while nothing moves
const FAILING_SERVER_MS = 20_000;
const NO_PICTURE_MS = 4000;
const CAMERA_RETRY_MS = 5000;
const RESULT_MS = { least: 3000, most: 6000 };
const REJECTION_MS = { least: 1500, most: 2500 };
const TRIES_BEFORE_REST = 3;

const video = /** @type {HTMLVideoElement} */ (byId("preview"));
let cameraTrouble = "";
let cameraRetry = 0;
let askedAt = -Infinity;
let present = false;
let fruitless = 0; // visits in a row that stored nothing, with the view never empty
let served = false; // someone has had their result, and the view has not been empty since
let pictureAt = performance.now();

const camera = new Camera(video, {
  width: 640,
  chooser: /** @type {HTMLSelectElement} */ (byId("cameras")),
  onReady() {
    cameraTrouble = "";
    clearTimeout(cameraRetry);
    void noteCameraReady();
  },
  onError({ message }) {
    cameraTrouble = message;
    clearTimeout(cameraRetry);
    cameraRetry = window.setTimeout(() => camera.open(), CAMERA_RETRY_MS);
  },
});

/** What is wrong with the camera. An unanswered permission prompt or an empty stream raises no error, so it times out. */
function cameraProblem() {
  if (camera.live) pictureAt = performance.now();
  if (cameraTrouble || performance.now() - pictureAt < NO_PICTURE_MS) return cameraTrouble;
  return gettext("It shows no picture. If the browser asks, allow the camera.");
}

/** The server is asked only when the picture has changed, and now and then in case that was missed. */
async function someoneIsThere() {
  if (!camera.live || document.hidden) return false;
  if (hasMoved(video) || performance.now() - askedAt > STILL_ROOM_MS) {
    const frame = await camera.grab();
    present = frame !== null && (await call("presence", frame)).face;
    askedAt = performance.now();
  }
  if (!present) [fruitless, served] = [0, false];
  return present;
}

/**
 * Keep a result up for the least time, and for longer while its person stays. It looks from the start, since
 * a face that comes after an empty view is the next in the queue.
 * @param {typeof RESULT_MS} time
 */
async function linger({ least, most }) {
  const began = performance.now();
  // A lost connection must not take away a result that is true; the next round reports it.
  const staying = () => someoneIsThere().catch(() => false);
  while (!pending() && performance.now() < began + most && (await staying())) await pause(LOOK_MS);
  await pause(began + least - performance.now());
}

function invite() {
  if (cameraProblem()) return show("trouble", gettext("The camera is not working"), cameraProblem());
  if (!camera.live) return show("starting", gettext("Starting…"));
  const purposes = /** @type {Record<string, string>} */ ({
    "in,out": gettext("to check in or out"),
    in: gettext("to check in"),
    out: gettext("to check out"),
  });
  if (fruitless < TRIES_BEFORE_REST) show("idle", gettext("Look here"), purposes[kiosk.directions.join()]);
  else show("idle", gettext("Tap to start"), purposes[kiosk.directions.join()], ["again", "use-pin"]);
}

/** @param {import("./server.js").Recorded} recorded */
async function conclude(recorded) {
  fruitless = recorded.check_in.repeated ? fruitless + 1 : 0;
  [served, askedAt] = [true, -Infinity];
  const shownAt = performance.now();
  // Someone who has just undone an entry is still in view, and does not want another.
  if (!(await offerChanges(recorded, () => linger(RESULT_MS)))) fruitless = TRIES_BEFORE_REST;
  endChoice(shownAt);
}

async function visitByFace() {
  const step = await attempt(camera);
  askedAt = -Infinity;
  if (step?.state === "accepted") {
    await conclude(step);
  } else if (step && served) {
    fruitless = TRIES_BEFORE_REST; // most likely they are still standing there, and have not failed at anything
  } else if (step) {
    fruitless += 1;
    showRejection(step.reason);
    play("failure");
    await linger(REJECTION_MS);
  }
}

async function onlineRound() {
  reloadIfSafe();
  const action = takePressed();
  invite();
  if (action === "use-pin") {
    const recorded = await withPin((typed) => call("pin", typed));
    if (recorded) await conclude(recorded);
  } else if ((await someoneIsThere()) && fruitless < TRIES_BEFORE_REST) {
    // After three fruitless tries it waits for a tap, or a poster by the door would fill the history.
    await visitByFace();
  } else {
    await pause(LOOK_MS);
  }
}

async function round() {
  settleLanguage();
  if (line.state === "online") return onlineRound();
  if (line.state === "offline" && kiosk.queue_key && isSecureContext) return offlineRound(camera);
  if (line.trouble) show("trouble", gettext("Check-in is paused"), `${line.trouble} ${gettext("Trying again…")}`, []);
  takePressed();
  await pause(LOOK_MS);
}

async function run() {
  for (;;) {
    try {
      await round();
    } catch (error) {
      askedAt = -Infinity;
      // A server that answers but cannot check people in may still answer a heartbeat.
      if (!refusedWith(error, "busy")) lose(error, error instanceof RequestError ? FAILING_SERVER_MS : 0);
      await pause(LOOK_MS);
    }
  }
}

byId("stage").addEventListener("click", () => ([fruitless, served] = [0, false])); // "Tap to start", anywhere
void camera.open();
void keepInTouch(() => cameraProblem() !== "");
void keepForOffline();
void run();
