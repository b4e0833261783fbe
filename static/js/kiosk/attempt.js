/** One attempt: frames go to the server, which alone decides, and the screen says what it asks for. */

import { play } from "../sound.js";
import { pause, pending, show } from "./screen.js";
import { call, refusedWith } from "./server.js";

const FRAME_MS = 100;
const GONE_MS = 1200;

/** @type {Record<string, () => string>} */
const HINTS = {
  closer: () => gettext("Come a little closer"),
  more_light: () => gettext("Your face needs more light"),
  hold_still: () => gettext("Hold still"),
  face_camera: () => gettext("Face the camera"),
  slower: () => gettext("Once more, a little slower"),
};

/**
 * @param {{turn: "left" | "right" | null, turns_left: number | null, hint: string | null}} step
 * @param {boolean} tooQuick Whether this turn is being asked for again.
 */
function guide({ turn, turns_left: left, hint }, tooQuick) {
  const advice = HINTS[hint ?? ""]?.();
  const progress = left ? interpolate(ngettext("%s more turn", "%s more turns", left), [left]) : "";
  const note = tooQuick ? HINTS.slower() : progress;
  if (!turn && note) {
    const headline = hint === "slower" || hint === "face_camera" ? HINTS.face_camera() : gettext("Wait for the arrow");
    return show("searching", headline, hint === "more_light" ? advice : note);
  }
  if (!turn) return show("searching", advice ?? gettext("One moment"));
  askForTurn(turn, advice ?? note);
}

/** @param {"left" | "right"} turn */
export function askForTurn(turn, note = "") {
  const words = turn === "left" ? gettext("Turn your head left") : gettext("Turn your head right");
  if (show(turn, words, note)) play("prompt");
}

/**
 * @param {import("../camera.js").Camera} camera
 * @returns {Promise<any>} The accepted or rejected step; null if the person left or pressed a button.
 */
export async function attempt(camera) {
  const { id } = await call("attempts");
  let faceSeen = performance.now();
  /** @type {number | null | undefined} The turns that were left when one was too quick. */
  let tooQuickAt;
  while (!pending() && performance.now() - faceSeen < GONE_MS) {
    const started = performance.now();
    const frame = await camera.grab();
    if (!frame) break;
    try {
      const step = await call(`attempts/${id}/frames`, frame);
      if (step.state === "accepted" || step.state === "rejected") return step;
      if (step.face) faceSeen = performance.now();
      if (step.hint === "slower") tooQuickAt = step.turns_left;
      guide(step, tooQuickAt === step.turns_left);
    } catch (error) {
      if (refusedWith(error, "attempt_over")) break;
      if (!refusedWith(error, "busy")) throw error;
    }
    await pause(started + FRAME_MS - performance.now());
  }
  return null;
}
