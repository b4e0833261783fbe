/** Notices movement in this browser, so that an empty room costs the server next to nothing. */

const SIDE = 24;
const CHANGED_LEVELS = 16; // of 255; above a webcam's noise
const CHANGED_SHARE = 0.02;

const canvas = Object.assign(document.createElement("canvas"), { width: SIDE, height: SIDE });
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
const before = new Uint8Array(SIDE * SIDE);

/** Whether the picture differs from when this last said so. @param {HTMLVideoElement} video */
export function hasMoved(video) {
  context.drawImage(video, 0, 0, SIDE, SIDE);
  const { data } = context.getImageData(0, 0, SIDE, SIDE);
  const green = before.map((_, index) => data[4 * index + 1]);
  const changed = green.filter((level, index) => Math.abs(level - before[index]) > CHANGED_LEVELS).length;
  if (changed < CHANGED_SHARE * before.length) return false;
  before.set(green);
  return true;
}
