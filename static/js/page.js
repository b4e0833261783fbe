/**
 * What any page can ask for in its markup:
 * `data-confirm="question"` on a button, `data-copy="text"` on a button, `data-print` on a button, and
 * `data-refresh="milliseconds"` on an element with an id, which then follows the server's version of it.
 */

import { newSubmission } from "./request.js";

document.addEventListener("click", (event) => {
  const button = /** @type {Element} */ (event.target).closest("button");
  if (!button) return;
  // The second half of a double click may even land on the next page.
  if (event.detail > 1 && button.type === "submit" && button.form) return event.preventDefault();
  const { confirm: question, copy, print: printing } = button.dataset;
  if (question && !confirm(question)) event.preventDefault();
  if (printing !== undefined) print();
  if (copy) void navigator.clipboard?.writeText(copy).then(() => (button.textContent = gettext("Copied")));
});

// The server carries out a submission once. A press after a lost reply is the same submission. One after coming back
// to the page, or after a download has arrived, is a new one.
let submission = newSubmission();
addEventListener("pageshow", ({ persisted }) => persisted && (submission = newSubmission()));
document.addEventListener("submit", () => {
  if (document.cookie.includes(`facesite_downloaded=${submission}`)) submission = newSubmission();
});
document.addEventListener("formdata", ({ formData }) => {
  if (formData.has("csrfmiddlewaretoken")) formData.set("submission", submission);
});

/** Tokens differ on each load without the page having changed. @param {Element} element */
const markup = (element) => element.outerHTML.replace(/name="csrfmiddlewaretoken" value="\w+"| open=""/g, "");

/** @param {HTMLElement} region */
async function refresh(region) {
  const typing = region.contains(document.activeElement) && document.activeElement?.matches("input, select, textarea");
  if (document.hidden || typing) return;
  const response = await fetch(location.href, { signal: AbortSignal.timeout(10000) });
  if (response.redirected) location.assign(response.url);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById(region.id);
  if (fresh) region.dispatchEvent(new Event("refreshed"));
  if (!fresh || markup(fresh) === markup(region)) return;
  const focusable = () => [...region.querySelectorAll("a, button, summary, [tabindex]")];
  const focused = focusable().indexOf(/** @type {Element} */ (document.activeElement));
  for (const { id } of region.querySelectorAll("details[id][open]")) fresh.querySelector(`#${id}`)?.setAttribute("open", "");
  region.replaceChildren(...fresh.childNodes);
  /** @type {HTMLElement | undefined} */ (focusable()[focused])?.focus({ preventScroll: true });
  if (!fresh.dataset.refresh) delete region.dataset.refresh;
}

/** @param {HTMLElement} region */
async function keepFresh(region) {
  while (region.dataset.refresh) {
    await new Promise((resolve) => setTimeout(resolve, Number(region.dataset.refresh)));
    await refresh(region).catch(() => {}); // offline for now: the next round tries again
  }
}

/** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("[data-refresh]")).forEach(keepFresh);

/** @type {HTMLSelectElement | null} */
const zones = document.querySelector("[data-suggest-time-zone] [name=time_zone]");
const ownZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
if (zones && [...zones.options].some(({ value }) => value === ownZone)) zones.value = ownZone;

// The roll call keeps its names in the browser, for when the network is down.
document.querySelector("form.who")?.addEventListener("submit", () => localStorage.removeItem("roll-call"));
