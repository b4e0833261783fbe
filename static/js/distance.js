/** Distances, shown as the `distance_bar` template tag shows them. */

import { decimal } from "./locale.js";

/** @param {number} value */
export const formatDistance = (value) => decimal(value, Math.abs(value) >= 100 ? 0 : 3);

/**
 * The page must hold `<template id="distance-bar">{% distance_bar 1 1 %}</template>`.
 * @param {number} value
 * @param {number} threshold
 */
export function distanceBar(value, threshold) {
  const template = /** @type {HTMLTemplateElement} */ (document.getElementById("distance-bar"));
  const bar = /** @type {HTMLElement} */ (template.content.firstElementChild?.cloneNode(true));
  bar.classList.toggle("within", value <= threshold);
  bar.querySelector(".value")?.setAttribute("width", String(Math.min((Math.max(value, 0) / threshold) * 50, 100) || 0));
  if (threshold <= 0) bar.querySelector("svg")?.remove();
  bar.querySelector("span")?.replaceChildren(formatDistance(value));
  return bar;
}
