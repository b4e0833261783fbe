/** A box round each face of a picture, with labels that never overlap. */

/**
 * @typedef {[x: number, y: number, width: number, height: number]} Box
 * @typedef {object} Marked
 * @property {Box} box In the picture's pixels.
 * @property {boolean} known
 * @property {string[]} labels From the fullest to the briefest, as many for each face.
 */

/** @type {WeakMap<Element, () => void>} */
const arrangers = new WeakMap();
const resizes = new ResizeObserver((entries) => entries.forEach(({ target }) => arrangers.get(target)?.()));

/**
 * @param {HTMLElement} layer A `.face-boxes` that covers the picture.
 * @param {{width: number, height: number}} picture
 * @param {Marked[]} faces
 */
export function drawBoxes(layer, picture, faces) {
  const outlines = faces.map(({ box, known }) => {
    const [left, top, width, height] = box.map((n, i) => `${(100 * n) / (i % 2 ? picture.height : picture.width)}%`);
    const outline = document.createElement("div");
    outline.className = known ? "box known" : "box";
    Object.assign(outline.style, { left, top, width, height });
    return outline;
  });
  const labels = faces.map(() => document.createElement("bdi"));
  outlines.forEach((outline, i) => outline.append(labels[i]));
  layer.replaceChildren(...outlines);
  const arrange = () => arrangeLabels(layer, faces, outlines, labels);
  arrangers.set(layer, arrange);
  resizes.observe(layer);
  arrange();
}

/**
 * Uses the fullest labels that all find room. Of the briefest, one that finds none is left out.
 * @param {HTMLElement} layer @param {Marked[]} faces @param {HTMLElement[]} outlines @param {HTMLElement[]} labels
 */
function arrangeLabels(layer, faces, outlines, labels) {
  /** @type {Box[]} */
  const boxes = outlines.map((box) => [box.offsetLeft, box.offsetTop, box.offsetWidth, box.offsetHeight]);
  const lengths = faces[0]?.labels.length ?? 0;
  for (let length = 0; length < lengths; length++) {
    const briefest = length === lengths - 1;
    labels.forEach((label, i) => {
      Object.assign(label, { textContent: faces[i].labels[length], hidden: false });
      label.classList.toggle("brief", briefest);
    });
    /** @type {Box[]} */
    const taken = [];
    const places = labels.map((label, i) => {
      const free = placesFor(label, boxes[i], layer).filter((place) => !taken.some((other) => overlap(place, other)));
      // A label just above or below another face would seem to be its name.
      const clear = free.find(([x, y, width, height]) => !boxes.some((box, j) => j !== i && overlap([x, y - 4, width, height + 8], box)));
      const place = clear ?? (briefest ? free[0] : undefined);
      if (place) taken.push(place);
      return place;
    });
    places.forEach((place, i) => {
      labels[i].hidden = !place;
      if (place) labels[i].style.translate = `${place[0] - boxes[i][0]}px ${place[1] - boxes[i][1]}px`;
    });
    if (taken.length === labels.length) return;
  }
}

/**
 * Below the face or above it, and inside the picture.
 * @param {HTMLElement} label @param {Box} box @param {HTMLElement} layer
 * @returns {Box[]}
 */
function placesFor(label, [x, y, width, height], layer) {
  const across = label.offsetWidth + 2; // places and sizes are rounded
  const down = label.offsetHeight + 2;
  const left = Math.max(0, Math.min(x + (width - across) / 2, layer.clientWidth - across));
  return [y + height, y - down].map((top) => [left, Math.max(0, Math.min(top, layer.clientHeight - down)), across, down]);
}

/** @param {Box} one @param {Box} other */
function overlap(one, other) {
  return [0, 1].every((axis) => one[axis] < other[axis] + other[axis + 2] && other[axis] < one[axis] + one[axis + 2]);
}
