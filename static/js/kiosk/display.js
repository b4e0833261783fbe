/** Keeping the display lit and full, and reloading after an upgrade only where that needs nobody's touch. */

import { byId } from "../elements.js";

const RELIGHT_MS = 30_000;

/** @type {WakeLockSentinel | undefined} */
let wakeLock;
let touched = false;
let outdated = false;
const cameUntouched = { camera: false, wakeLock: !navigator.wakeLock };

/** Browsers drop the lock whenever the page is hidden. Safari refuses it until the page is touched. */
async function stayAwake() {
  if (wakeLock && !wakeLock.released) return;
  wakeLock = await navigator.wakeLock?.request("screen").catch(() => undefined);
  cameUntouched.wakeLock ||= wakeLock !== undefined && !touched;
}

/** A camera that was allowed only for this page would be asked for again after a reload. */
export async function noteCameraReady() {
  const name = /** @type {PermissionName} */ ("camera");
  const permission = await navigator.permissions?.query({ name }).catch(() => undefined);
  cameUntouched.camera = permission?.state === "granted";
}

export function takeUpgrade() {
  outdated = true;
  byId("upgrade").hidden = false;
}

/** Call this between visits. */
export function reloadIfSafe() {
  if (outdated && cameUntouched.camera && cameUntouched.wakeLock) location.reload();
}

/** Browsers allow sound and full screen only after a touch, so every touch asks for them. */
addEventListener("click", () => {
  touched = true;
  void stayAwake();
  byId("full-screen").hidden = true;
  if (!document.fullscreenElement) document.documentElement.requestFullscreen?.().catch(() => {});
});
byId("upgrade").addEventListener("click", () => location.reload());
document.addEventListener("fullscreenchange", () => (byId("full-screen").hidden = Boolean(document.fullscreenElement)));
document.addEventListener("visibilitychange", stayAwake);
setInterval(stayAwake, RELIGHT_MS);
void stayAwake();
