/** A visit while the server is away: a direction, then a turn or a PIN, which are queued and judged later. */

import { play } from "../sound.js";
import { askForTurn } from "./attempt.js";
import { stamp } from "./clock.js";
import { withPin } from "./keypad.js";
import { endChoice } from "./language.js";
import { enqueue, isFull } from "./queue.js";
import { pause, pending, show, takePressed } from "./screen.js";
import { beatSoon, kiosk, timeOfDay } from "./upkeep.js";

const LOOK_MS = 200;
const GET_READY_MS = 1500;
const SHOT_MS = 125;
const SHOTS = { facing: 5, turning: 22 };
const SHOT_SIDE = 480; // 500 visits then take about 250 MB
const SHOT_QUALITY = 0.8;
const CHOICE_MS = 10_000;
const SAVED_MS = 2500;
const UNSAVED_MS = 8000;

/** @typedef {{fields: object, files: Blob[]}} Proof */

/** @param {import("../camera.js").Camera} camera @returns {Promise<Proof | null>} null if they chose the PIN. */
async function filmTurn(camera) {
  const turn = crypto.getRandomValues(new Uint8Array(1))[0] % 2 ? "left" : "right";
  /** @type {{at: number, file: Blob}[]} */
  const taken = [];
  /** @param {number} count */
  async function shoot(count) {
    for (let left = count; left && !pending(); left -= 1) {
      const at = performance.now();
      const file = await camera.grab(SHOT_SIDE, SHOT_QUALITY);
      if (file) taken.push({ at, file });
      await pause(at + SHOT_MS - performance.now());
    }
  }
  show("searching", gettext("Face the camera"), gettext("Wait for the arrow"));
  await pause(GET_READY_MS);
  await shoot(SHOTS.facing);
  if (pending()) return null;
  askForTurn(turn);
  const arrow = performance.now();
  await shoot(SHOTS.turning);
  if (pending() || !taken.length) return null;
  const shots = taken.map(({ at, file }) => ({ after_arrow: (at - arrow) / 1000, size: file.size }));
  return { fields: { turn, shots }, files: taken.map(({ file }) => file) };
}

/** @param {import("../camera.js").Camera} camera @returns {Promise<Proof | null>} */
async function prove(camera) {
  const film = camera.live ? await filmTurn(camera) : null;
  if (film) return film;
  if (!pending()) show("trouble", gettext("The camera is not working"), "");
  await pause(CHOICE_MS);
  return takePressed() === "use-pin" ? withPin(async (fields) => ({ fields, files: [] })) : null;
}

function sayFull() {
  show("trouble", gettext("This kiosk is full"), gettext("It cannot save your visit. Tell an operator."), []);
}

/** @param {import("../camera.js").Camera} camera */
export async function offlineRound(camera) {
  if (await isFull()) {
    sayFull();
    return pause(LOOK_MS);
  }
  const action = takePressed();
  /** @type {import("./screen.js").Action[]} */
  const choices = kiosk.directions.map((direction) => (direction === "in" ? "arriving" : "leaving"));
  if (!action || !choices.includes(action)) {
    show("offline", gettext("Tap to start"), gettext("The server is away, so your visit will be saved here."), choices);
    return pause(LOOK_MS);
  }
  const proof = await prove(camera);
  if (!proof) return;
  const visit = { direction: action === "arriving" ? "in" : "out", ...stamp(), ...proof.fields };
  try {
    await enqueue(kiosk.queue_key, visit, proof.files);
  } catch {
    sayFull();
    play("failure");
    return pause(UNSAVED_MS);
  }
  beatSoon();
  const words = action === "arriving" ? gettext("Arriving at %s") : gettext("Leaving at %s");
  show("saved", gettext("Saved, to be confirmed"), interpolate(words, [timeOfDay(visit.at)]), []);
  play("success");
  endChoice(performance.now());
  await pause(SAVED_MS);
}
