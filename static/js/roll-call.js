/** The fire roll call. The list and the ticks are kept on the phone, and are synchronised whenever the server answers. */

import { byId, complain, write } from "./elements.js";
import { locale } from "./locale.js";
import { keepForOffline } from "./offline.js";
import { RequestError, post } from "./request.js";

/** @typedef {{id: number, name: string, place: number | null, safeUntil: number}} Line */
/** @typedef {{people: Line[], asOf: number, unsent: Record<string, {safe: boolean, at: number}>, where: string}} State */

const STORE = "roll-call";
const EVERY_MS = 2000;
const PATIENCE_MS = 5000;
const USELESS_AFTER_MS = 24 * 3600 * 1000;

const { url = "", tickLasts } = byId("roll-call").dataset;
const where = /** @type {HTMLSelectElement} */ (byId("where"));
const find = /** @type {HTMLInputElement} */ (byId("find"));
const onlyMissing = /** @type {HTMLInputElement} */ (byId("only-missing"));

/** The list must show even where the browser's storage is blocked or full. @param {(store: Storage) => unknown} use */
function stored(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

const saved = JSON.parse(String(stored((store) => store.getItem(STORE))));
/** @type {State} */
const state = { people: [], asOf: 0, unsent: {}, where: "", ...saved };
if (Date.now() - state.asOf > USELESS_AFTER_MS) Object.assign(state, { people: [], asOf: 0, unsent: {} });

/** @type {Map<number, HTMLElement>} */
const rows = new Map();

/** @param {Line} line */
function isSafe({ id, safeUntil }) {
  const own = state.unsent[id];
  return Date.now() < (own ? (own.safe ? own.at + Number(tickLasts) : 0) : safeUntil);
}

/** Someone whose entry has no place may be at any. */
const here = () => state.people.filter(({ place }) => !where.value || !place || String(place) === where.value);

/** @param {Line} line */
function rowOf({ id, name, place }) {
  const pattern = /** @type {HTMLTemplateElement} */ (byId("line")).content.children[0];
  const row = rows.get(id) ?? /** @type {HTMLElement} */ (pattern.cloneNode(true));
  const [box, label, note] = row.children[0].children;
  box.setAttribute("value", String(id));
  write(label, name);
  const option = [...where.options].find(({ value }) => value === String(place));
  write(note, where.length < 2 ? "" : (option?.text ?? gettext("No known place")));
  rows.set(id, row);
  return row;
}

/** Rows keep their elements and their order, so that nothing moves under a thumb. */
function show() {
  const lines = here();
  const sought = find.value.trim().toLowerCase();
  const wanted = lines.map((line) => {
    const row = rowOf(line);
    /** @type {HTMLInputElement} */ (row.querySelector("input")).checked = isSafe(line);
    row.hidden = (onlyMissing.checked && isSafe(line)) || !line.name.toLowerCase().includes(sought);
    return row;
  });
  const list = byId("people");
  if (wanted.length !== list.children.length || wanted.some((row, index) => row !== list.children[index])) {
    list.replaceChildren(...wanted);
  }
  const safe = lines.filter(isSafe).length;
  const counts = interpolate(gettext("%s to find, %s of %s safe"), [lines.length - safe, safe, lines.length]);
  write(byId("counts"), state.asOf ? counts : gettext("No list yet"));
  byId("counts").className = `notice ${state.asOf && safe === lines.length ? "success" : "error"}`;
  stored((store) => store.setItem(STORE, JSON.stringify({ ...state, where: where.value })));
}

/** @param {number[]} ids @param {boolean} safe */
function tick(ids, safe) {
  for (const id of ids) state.unsent[id] = { safe, at: Date.now() };
  show();
}

async function exchange() {
  const sent = Object.entries(state.unsent);
  const body = new FormData();
  for (const [id, { safe, at }] of sent) body.append(safe ? "safe" : "unsafe", `${id}:${Date.now() - at}`);
  /** @type {{people: (Line & {safe_for: number})[]}} */
  const { people } = await post(url, body, { signal: AbortSignal.timeout(PATIENCE_MS) });
  for (const [id, one] of sent) if (state.unsent[id] === one) delete state.unsent[id];
  state.asOf = Date.now();
  state.people = people.map(({ safe_for, ...line }) => ({ ...line, safeUntil: safe_for && state.asOf + safe_for }));
}

/** @param {unknown} error */
function explainAge(error) {
  const cause = error instanceof RequestError && error.status < 500 ? error.message : gettext("No connection.");
  const asOf = new Date(state.asOf).toLocaleString(locale(), { weekday: "short", hour: "2-digit", minute: "2-digit" });
  const age = interpolate(gettext("This list is from %s. Your ticks are kept here, and sent when they can be."), [asOf]);
  complain(state.asOf ? `${cause} ${age}` : cause);
}

byId("people").addEventListener("change", ({ target }) => {
  const box = /** @type {HTMLInputElement} */ (target);
  tick([Number(box.value)], box.checked);
});
byId("clear").addEventListener("click", () => {
  const ids = here().map(({ id }) => id);
  if (confirm(gettext("Clear the ticks on this list, for every warden?"))) tick(ids, false);
});
for (const control of [where, find, onlyMissing]) control.addEventListener("input", show);
where.value = new URLSearchParams(location.search).get("place") || state.where;
if (where.selectedIndex < 0) where.value = "";
show();
void keepForOffline().then((kept) => (byId("ready").hidden = !kept));

async function follow() {
  await exchange().then(() => complain(""), explainAge);
  show();
  setTimeout(follow, EVERY_MS);
}
void follow();
