/** A door camera's page: its live picture with boxes, and marking the area that counts. */

import { byId, complain, write } from "./elements.js";
import { drawBoxes } from "./face-boxes.js";
import { explain, post } from "./request.js";

/**
 * @typedef {{box: import("./face-boxes.js").Box, name: string | null}} Face
 * @typedef {{picture: string | null, width: number, height: number, faces: Face[]}} Preview
 */

const PAUSE_MS = 300;
const SIDES = /** @type {const} */ (["left", "top", "width", "height"]);

const stage = byId("stage");
const fields = SIDES.map((side) => /** @type {HTMLInputElement} */ (byId(`id_${side}`)));

/** @param {Preview} preview */
function show(preview) {
  stage.dataset.showing = preview.picture ? "photo" : "nothing";
  if (preview.picture) {
    stage.querySelector("img")?.setAttribute("src", preview.picture);
    stage.style.setProperty("--aspect", String(preview.width / preview.height));
  }
  const faces = preview.faces.map(({ box, name }) => ({ box, known: !!name, labels: [name ?? gettext("Unknown")] }));
  drawBoxes(byId("boxes"), preview, faces);
  write(byId("summary"), faces.map(({ labels }) => labels[0]).join(", "));
}

async function keepWatching() {
  for (;;) {
    try {
      if (!document.hidden) show(await post(stage.dataset.url ?? "", { key: stage.dataset.key ?? "" }));
      complain("");
    } catch (error) {
      show({ picture: null, width: 0, height: 0, faces: [] });
      complain(explain(error));
    }
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  }
}

function drawArea() {
  SIDES.forEach((side, i) => (byId("area").style[side] = `${fields[i].value}%`));
}

/** @param {number[]} percentages */
function setArea(percentages) {
  fields.forEach((field, i) => (field.value = String(percentages[i])));
  drawArea();
}

/** In percent of the picture. @param {PointerEvent} event */
function pointOf({ clientX, clientY }) {
  const { x, y, width, height } = stage.getBoundingClientRect();
  return [(clientX - x) / width, (clientY - y) / height].map((share) => Math.round(100 * Math.max(0, Math.min(share, 1))));
}

let corner = [0, 0];
stage.addEventListener("pointerdown", (event) => {
  corner = pointOf(event);
  if (stage.dataset.showing === "photo") stage.setPointerCapture(event.pointerId);
});
stage.addEventListener("pointermove", (event) => {
  if (!stage.hasPointerCapture(event.pointerId)) return;
  const point = pointOf(event);
  const size = point.map((at, axis) => Math.abs(at - corner[axis]));
  if (Math.min(...size) >= Number(fields[2].min)) setArea([...point.map((at, axis) => Math.min(at, corner[axis])), ...size]);
});
byId("area-form").addEventListener("input", drawArea);
byId("whole").addEventListener("click", () => setArea([0, 0, 100, 100]));

drawArea();
void keepWatching();
