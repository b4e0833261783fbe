/** One guided turn. Its frames stay in this page's memory until the person has seen and chosen them. */

import { post } from "../request.js";

/**
 * @typedef {object} Guidance
 * @property {string} sweep What the server needs back with the next frame.
 * @property {number[]} keep The frames that may yet fill a pose.
 * @property {Record<string, number>} poses The frame of each pose that is filled.
 * @property {number | null} yaw
 * @property {number} towards The way to turn, as the sign of yaw.
 * @property {string} hint
 * @property {string} instruction
 */

export class Sweep {
  /** @type {Map<string, Blob>} The frame of each pose that is filled. */
  poses = new Map();
  /** @type {Map<number, Blob>} */
  #frames = new Map();
  #sealed = "";
  #count = 0;
  #url;

  /** @param {string} url Of the guidance view. */
  constructor(url) {
    this.#url = url;
  }

  /**
   * @param {Blob} image
   * @param {AbortSignal} signal
   * @returns {Promise<Guidance>}
   */
  async add(image, signal) {
    const frame = this.#count++;
    /** @type {Guidance} */
    const guidance = await post(this.#url, { image, frame: String(frame), sweep: this.#sealed }, { signal });
    signal.throwIfAborted();
    this.#frames.set(frame, image);
    const blobOf = (/** @type {number} */ number) => /** @type {Blob} */ (this.#frames.get(number));
    this.poses = new Map(Object.entries(guidance.poses).map(([pose, number]) => [pose, blobOf(number)]));
    this.#frames = new Map(guidance.keep.map((number) => [number, blobOf(number)]));
    this.#sealed = guidance.sweep;
    return guidance;
  }
}
