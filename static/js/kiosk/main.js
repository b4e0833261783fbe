/**
 * The kiosk is one loop: wait for someone, take their visit, show how it ended. Whatever goes wrong,
 * the loop says so and comes round again, so the kiosk recovers without anyone's help.
 */

import { Camera } from "../camera.js";
import { byId } from "../elements.js";
import { explain } from "../request.js";
import { play } from "../sound.js";
import { attempt } from "./attempt.js";
import { checkInByPin } from "./keypad.js";
import { hasMoved } from "./lookout.js";
import { offerChanges, showRejection } from "./results.js";
import { pause, pending, show, takePressed } from "./screen.js";
import { call, refusedWith } from "./server.js";
import { beat, beatSoon, isRevoked, kiosk } from "./upkeep.js";

const LOOK_MS = 200;
const STILL_ROOM_MS = 5000; // between frames while nothing moves
const RETRY_MS = 2000;
const LONG_OUTAGE_MS = 120_000;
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
let failures = 0; // rounds in a row

const camera = new Camera(video, {
  width: 640,
  chooser: /** @type {HTMLSelectElement} */ (byId("cameras")),
  onReady() {
    cameraTrouble = "";
    clearTimeout(cameraRetry);
  },
  onError({ message }) {
    cameraTrouble = message;
    clearTimeout(cameraRetry);
    cameraRetry = window.setTimeout(() => camera.open(), CAMERA_RETRY_MS);
  },
});

/** The server is asked only when the picture has changed, and now and then in case that was missed. */
async function someoneIsThere() {
  if (!camera.live || document.hidden) return false;
  if (hasMoved(video) || performance.now() - askedAt > STILL_ROOM_MS) {
    const frame = await camera.grab();
    present = frame !== null && (await call("presence", frame)).face;
    askedAt = performance.now();
  }
  if (!present) fruitless = 0;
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
  if (cameraTrouble) return show("trouble", gettext("The camera is not working"), cameraTrouble);
  const purposes = /** @type {Record<string, string>} */ ({
    both: gettext("to check in or out"),
    in: gettext("to check in"),
    out: gettext("to check out"),
  });
  if (fruitless < TRIES_BEFORE_REST) show("idle", gettext("Look here"), purposes[kiosk.mode]);
  else show("idle", gettext("Tap to start"), purposes[kiosk.mode], ["again", "use-pin"]);
}

/** @param {import("./server.js").Recorded} recorded */
async function conclude(recorded) {
  fruitless = recorded.check_in.repeated ? fruitless + 1 : 0;
  // Someone who has just undone an entry is still in view, and does not want another.
  if (!(await offerChanges(recorded, () => linger(RESULT_MS)))) fruitless = TRIES_BEFORE_REST;
}

async function visitByFace() {
  const step = await attempt(camera);
  askedAt = -Infinity;
  if (step?.state === "accepted") {
    await conclude(step);
  } else if (step) {
    fruitless += 1;
    showRejection(step.reason);
    play("failure");
    await linger(REJECTION_MS);
  }
}

async function round() {
  await beat(cameraTrouble !== "");
  if (kiosk.outdated) location.reload();
  const action = takePressed();
  invite();
  if (action === "use-pin") {
    const recorded = await checkInByPin();
    if (recorded) await conclude(recorded);
  } else if ((await someoneIsThere()) && fruitless < TRIES_BEFORE_REST) {
    // The rest is for a poster, or someone chatting by the door, who would fill the history otherwise.
    await visitByFace();
  } else {
    await pause(LOOK_MS);
  }
}

async function run() {
  for (;;) {
    try {
      await round();
      failures = 0;
    } catch (error) {
      if (isRevoked(error)) return location.replace(byId("stage").dataset.pairing ?? "");
      askedAt = -Infinity;
      if (refusedWith(error, "busy")) {
        await pause(LOOK_MS);
        continue;
      }
      failures += 1;
      const advice =
        failures * RETRY_MS < LONG_OUTAGE_MS
          ? gettext("Trying again…")
          : gettext("Tell an operator: it may be off, or its address or certificate may have changed.");
      show("trouble", gettext("Check-in is paused"), `${explain(error)} ${advice}`, []);
      beatSoon();
      takePressed();
      await pause(RETRY_MS);
    }
  }
}

byId("stage").addEventListener("click", () => (fruitless = 0)); // "Tap to start", anywhere
void camera.open();
void run();
