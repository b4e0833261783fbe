/** Guidance as the person gets it: the arc, one instruction at a time, and sound for when they look away. */

import { write } from "../elements.js";
import { note, play } from "../sound.js";

const READING_MS = 900; // an instruction stays at least this long
const LOST_FRAMES = 8;
const POSE_STEP = 15;
const URGENT = ["other_way", "done"];

/** @param {number} filled @param {number} total */
export const countOf = (filled, total) => interpolate(gettext("%s of %s poses"), [filled, total]);

export class Coach {
  #section;
  #marks;
  #hint = "";
  #saidAt = 0;
  #lost = 0;
  #turnedBackTo = 0;

  /** @param {HTMLElement} section */
  constructor(section) {
    this.#section = section;
    this.#marks = [.../** @type {NodeListOf<SVGElement>} */ (section.querySelectorAll(".mark"))];
  }

  /** Start over with these words, keeping the marks of `poses`. @param {string} words @param {Map<string, Blob>} poses */
  reset(words, poses) {
    this.#hint = "";
    this.#saidAt = this.#lost = this.#turnedBackTo = 0;
    write(this.#part("#instruction"), words);
    this.#part("#stage").dataset.towards = "0";
    this.#part("#needle").classList.remove("seen");
    this.#fill((pose) => poses.has(pose));
  }

  /** @param {import("./sweep.js").Guidance} guidance */
  show(guidance) {
    const { yaw, hint, towards } = guidance;
    const fresh = this.#fill((pose) => pose in guidance.poses);
    const needle = this.#part("#needle");
    needle.classList.toggle("seen", yaw !== null);
    // The arc is 110 long, with a mark every 10.
    if (yaw !== null) needle.style.strokeDashoffset = String(-55 - (Math.max(-80, Math.min(80, yaw)) * 10) / POSE_STEP);

    this.#lost = yaw === null ? this.#lost + 1 : 0;
    if (hint === "done") play("success");
    else if (hint === "other_way" && towards !== this.#turnedBackTo) {
      this.#turnedBackTo = towards;
      play("prompt");
    } else if (fresh.length) note(Math.abs(fresh[0]) / POSE_STEP);
    else if (this.#lost === LOST_FRAMES) play("failure");

    const interrupts = URGENT.includes(hint) && hint !== this.#hint;
    if (!interrupts && performance.now() - this.#saidAt < READING_MS) return;
    if (write(this.#part("#instruction"), guidance.instruction)) this.#saidAt = performance.now();
    this.#hint = hint;
    this.#part("#stage").dataset.towards = String(towards);
  }

  /** @param {(pose: string) => boolean} isFilled @returns {number[]} The poses that were not filled before. */
  #fill(isFilled) {
    const filled = this.#marks.filter((mark) => isFilled(mark.dataset.pose ?? ""));
    const fresh = filled.filter((mark) => !mark.classList.contains("filled"));
    for (const mark of this.#marks) mark.classList.toggle("filled", filled.includes(mark));
    write(this.#part("#count"), countOf(filled.length, this.#marks.length));
    return fresh.map((mark) => Number(mark.dataset.pose));
  }

  /** @param {string} selector */
  #part(selector) {
    return /** @type {HTMLElement} */ (this.#section.querySelector(selector));
  }
}
