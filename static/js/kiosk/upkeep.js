/** What keeps an unattended kiosk going: its heartbeat, the clock, full screen and a lit display. */

import { byId, write } from "../elements.js";
import { call, refusedWith } from "./server.js";

const BEAT_MS = 30_000;

/** What the server last said about this kiosk. */
export const kiosk = { mode: "both", version: "", outdated: false };

let clockError = 0; // the kiosk shows the time that the server will record, whatever this device believes
let siteOffset = 0; // from the server, since an old tablet does not know every time zone
let lastBeat = 0;
let reportedDown = false;

/** @type {WakeLockSentinel | undefined} */
let wakeLock;

/** @param {string | number} moment */
export function timeOfDay(moment) {
  const style = /** @type {const} */ ({ timeStyle: "short", timeZone: "UTC" });
  return new Date(new Date(moment).getTime() + siteOffset).toLocaleTimeString(navigator.language, style);
}

/** Make the next `beat` a real one, as after a lost connection. */
export function beatSoon() {
  lastBeat = 0;
}

/** Report to the server, if it is time to. @param {boolean} cameraDown */
export async function beat(cameraDown) {
  if (Math.abs(Date.now() - lastBeat) < BEAT_MS && cameraDown === reportedDown) return;
  const status = await call("heartbeat", { camera_down: cameraDown });
  [lastBeat, reportedDown] = [Date.now(), cameraDown];
  clockError = Date.parse(status.now) - Date.now();
  kiosk.mode = status.mode;
  siteOffset = Date.parse(status.now.replace(/[+-]\d\d:\d\d$/, "Z")) - Date.parse(status.now);
  kiosk.version ||= status.version;
  kiosk.outdated = kiosk.version !== status.version;
  write(byId("place"), status.name);
  const [logo, name] = /** @type {Element} */ (document.querySelector(".brand")).children;
  if (logo.getAttribute("src") !== status.logo) logo.setAttribute("src", status.logo);
  name.textContent = status.site;
  showTime();
  void stayAwake();
}

/** @param {unknown} error */
export const isRevoked = (error) => refusedWith(error, "not_authenticated");

function showTime() {
  if (kiosk.version) write(byId("clock"), timeOfDay(Date.now() + clockError));
}

/** Browsers drop the lock whenever the page is hidden, and refuse it while the battery is low. */
async function stayAwake() {
  if (wakeLock && !wakeLock.released) return;
  wakeLock = await navigator.wakeLock?.request("screen").catch(() => undefined);
}

function offerFullScreen() {
  byId("full-screen").hidden = Boolean(document.fullscreenElement);
}

/** Browsers allow sound and full screen only after a touch, so every touch asks for them. */
addEventListener("click", () => {
  void stayAwake();
  byId("full-screen").hidden = true;
  if (!document.fullscreenElement) document.documentElement.requestFullscreen?.().catch(() => {});
});
document.addEventListener("fullscreenchange", offerFullScreen);
document.addEventListener("visibilitychange", beatSoon);
setInterval(showTime, 1000);
