/** A checkbox with `data-tick-all="name"` ticks or clears every checkbox of that name in its form. */

document.addEventListener("change", (event) => {
  const all = /** @type {HTMLInputElement} */ (event.target);
  if (!all.dataset.tickAll || !all.form) return;
  for (const box of all.form.querySelectorAll("input")) {
    if (box.name === all.dataset.tickAll) box.checked = all.checked;
  }
});
