/** Tells a screen reader the new counts when they change, and warns when the page no longer follows the server. */

import { byId } from "./elements.js";

const STALE_AFTER_MS = 15000;

const today = byId("today");
const announcement = byId("counts");
const counts = () => [...today.querySelectorAll("h2")].map((heading) => heading.textContent).join(", ");

let known = counts();
new MutationObserver(() => {
  if (counts() !== known) announcement.textContent = known = counts();
}).observe(today, { childList: true });

let heardAt = Date.now();
const warn = () => (byId("stale").hidden = Date.now() - heardAt < STALE_AFTER_MS);
today.addEventListener("refreshed", () => {
  heardAt = Date.now();
  warn();
});
setInterval(warn, 1000);
