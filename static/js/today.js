/** Tells a screen reader the new counts when the roll call changes. */

const today = /** @type {HTMLElement} */ (document.getElementById("today"));
const announcement = /** @type {HTMLElement} */ (document.getElementById("counts"));
const counts = () => [...today.querySelectorAll("h2")].map((heading) => heading.textContent).join(", ");

let known = counts();
new MutationObserver(() => {
  if (counts() !== known) announcement.textContent = known = counts();
}).observe(today, { childList: true });
