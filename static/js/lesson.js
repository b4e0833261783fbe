/** A lesson's register: photos sort the pupils into found and not found, and the teacher corrects the rest. */

import { byId, complain, onPhotoChosen, write } from "./elements.js";
import { drawBoxes } from "./face-boxes.js";
import { explain, post } from "./request.js";

/**
 * @typedef {{portrait: string, box: import("./face-boxes.js").Box, person: number | null, guess: number | null}} Face
 * @typedef {{faces: Face[], picture?: string, width: number, height: number}} Reply A video has only faces.
 */

const MOST_PHOTOS = 5;

/** @type {<K extends keyof HTMLElementTagNameMap>(parent: ParentNode, tag: K) => HTMLElementTagNameMap[K]} */
const inside = (parent, tag) => /** @type {any} */ (parent.querySelector(tag));
const copyOf = (/** @type {string} */ id) =>
  /** @type {HTMLElement} */ (/** @type {HTMLTemplateElement} */ (byId(id)).content.children[0].cloneNode(true));

/** Each pupil's row, by their id and in the order of their names. */
const rows = new Map([...byId("missing").querySelectorAll("li")].map((row) => [Number(row.dataset.person), row]));
const nameOf = (/** @type {number | null} */ person) => rows.get(person ?? 0)?.querySelector("bdi")?.textContent ?? "";
/** @type {Map<HTMLElement, Reply>} By the figure that shows it. */
const photos = new Map();
/** @type {Set<HTMLElement>} The rows whose mark the teacher chose. No photo changes those. */
const byHand = new Set();
let waiting = 0;
let queue = Promise.resolve();

const allFaces = () => [...photos.values()].flatMap(({ faces }) => faces);

/** @param {File} file */
function add(file) {
  if (!waiting) complain("");
  if (photos.size + waiting >= MOST_PHOTOS) return complain(gettext("Five photos are the most. Remove one to add another."));
  wait(1);
  queue = queue.then(() => send(file));
}

/** @param {number} more */
function wait(more) {
  waiting += more;
  write(byId("progress"), waiting ? gettext("Looking…") : "");
  byId("save").toggleAttribute("disabled", waiting > 0);
}

/** @param {File} image */
async function send(image) {
  try {
    /** @type {Reply} */
    const reply = await post(byId("photos").dataset.url ?? "", { image });
    if (reply.faces.length) keep(reply, image.name);
    else complain(`${image.name}: ${gettext("No face was found.")}`);
  } catch (error) {
    complain(`${image.name}: ${explain(error)}`);
  }
  wait(-1);
}

/** @param {Reply} reply @param {string} name */
function keep(reply, name) {
  const figure = copyOf("picture");
  if (reply.picture) inside(figure, "img").src = reply.picture;
  else inside(figure, "div").remove();
  inside(figure, "span").textContent = name;
  inside(figure, "button").addEventListener("click", () => {
    photos.delete(figure);
    figure.remove();
    show(byId("pick"));
  });
  byId("pictures").append(figure);
  photos.set(figure, reply);
  show();
}

/** @param {HTMLElement} [focused] Takes the focus from a control that goes away. */
function show(focused) {
  const found = new Map(allFaces().reverse().map((face) => [face.person, face]));
  for (const [person, row] of rows) showPupil(row, found.get(person));
  const missing = [...rows.keys()].filter((person) => !found.has(person));
  // A face that resembles someone who was found in another photo needs no answer.
  const unsure = allFaces().filter(({ person, guess }) => !person && (!guess || missing.includes(guess)));
  unsure.sort((one, other) => Number(!one.guess) - Number(!other.guess));
  inside(byId("unsure"), "ul").replaceChildren(...(missing.length ? unsure : []).map((face) => question(face, missing)));
  for (const section of ["unsure", "missing", "found"].map(byId)) {
    const count = inside(section, "ul").children.length;
    section.hidden = !count;
    inside(section, "span").textContent = String(count);
  }
  photos.forEach(label);
  countMarks();
  (focused?.closest("[hidden]") ? byId("save") : focused)?.focus({ preventScroll: true });
}

/** @param {HTMLElement} row @param {Face | undefined} face */
function showPupil(row, face) {
  inside(byId(face ? "found" : "missing"), "ul").append(row);
  inside(row, "img").hidden = inside(row, "button").hidden = !face;
  if (face) inside(row, "img").src = face.portrait;
  if (byHand.has(row)) return;
  for (const choice of inside(row, "fieldset").querySelectorAll("input")) {
    choice.checked = face ? choice.value === row.dataset.ifFound : choice.defaultChecked;
  }
}

/** @param {Face} face @param {number[]} missing */
function question(face, missing) {
  const item = copyOf("unsure-face");
  const [agree, confirm] = item.querySelectorAll("button");
  const list = inside(item, "select");
  inside(item, "img").src = face.portrait;
  list.append(...missing.map((person) => new Option(nameOf(person), String(person))));
  agree.hidden = !face.guess;
  agree.textContent = interpolate(gettext("This is %(name)s"), { name: nameOf(face.guess) }, true);
  /** @param {number | null} person */
  function answer(person) {
    face.person = person;
    byHand.delete(/** @type {HTMLElement} */ (rows.get(person ?? 0)));
    show(inside(byId("unsure"), "h2"));
  }
  agree.addEventListener("click", () => answer(face.guess));
  list.addEventListener("change", () => (confirm.hidden = !list.value));
  confirm.addEventListener("click", () => answer(Number(list.value)));
  return item;
}

/** @param {Reply} reply @param {HTMLElement} figure */
function label(reply, figure) {
  const marked = reply.faces.map(({ box, person }) => {
    const name = nameOf(person) || "?";
    const words = name.split(/\s+/);
    return { box, known: Boolean(person), labels: [name, words[0], words.map(([initial]) => initial).join("")] };
  });
  if (reply.picture) drawBoxes(inside(inside(figure, "div"), "div"), reply, marked);
}

function countMarks() {
  const marked = (/** @type {string} */ kinds) => document.querySelectorAll(`label:is(${kinds}) :checked`).length;
  const present = interpolate(gettext("Present: %(count)s"), { count: marked(".present, .late, .left_early") }, true);
  const absent = interpolate(gettext("Absent: %(count)s"), { count: marked(".absent") }, true);
  write(byId("counts"), `${present}\n${absent}`);
}

for (const [person, row] of rows) {
  row.addEventListener("change", () => {
    byHand.add(row);
    countMarks();
  });
  inside(row, "button").addEventListener("click", () => {
    for (const face of allFaces()) {
      if ((face.person ?? face.guess) === person) Object.assign(face, { person: null, guess: null });
    }
    byHand.delete(row);
    show(inside(byId("found"), "h2"));
  });
}
onPhotoChosen(add);
onPhotoChosen(add, "take", "camera");
show();
