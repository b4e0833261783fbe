/**
 * The server's time: its last known one, plus what has passed here since.
 *
 * The page's steady clock measures what passes, but not while the tablet sleeps or the page is closed. For
 * those gaps there is only the tablet's own clock, which someone can change, so the server is told of them.
 */

import { recall, remember } from "./memory.js";

const JITTER_MS = 2000;
const CORRECTION_MS = 120_000; // a tablet puts its own clock right by less than this

/** @type {{offset: number, unmeasured: number, setBack: boolean, wall: number}} */
let known = recall("clock") ?? { offset: 0, unmeasured: 0, setBack: false, wall: Date.now() };
let steady = performance.now();

function tick() {
  const [wall, now] = [Date.now(), performance.now()];
  const gap = wall - known.wall - (now - steady);
  if (gap > JITTER_MS) known.unmeasured += gap;
  if (gap < -JITTER_MS) known.offset -= gap;
  known.setBack ||= gap < -CORRECTION_MS;
  [known.wall, steady] = [wall, now];
  remember("clock", known);
}

export function serverTime() {
  tick();
  return known.wall + known.offset;
}

/** What the server needs in order to date a visit that happens now. */
export const stamp = () => ({ at: serverTime(), unmeasured: known.unmeasured, set_back: known.setBack });

/** Call it only with an empty queue: the server corrects queued times by this clock's error. @param {string} now */
export function setServerTime(now) {
  tick();
  known = { offset: Date.parse(now) - known.wall, unmeasured: 0, setBack: false, wall: known.wall };
}
