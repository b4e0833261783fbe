/** The kiosk's line to the server: its heartbeat, what the server last said, and sending what was queued. */

import { byId, write } from "../elements.js";
import { locale } from "../locale.js";
import { explain } from "../request.js";
import { serverTime, setServerTime } from "./clock.js";
import { takeUpgrade } from "./display.js";
import { setOwnLanguage } from "./language.js";
import { recall, remember } from "./memory.js";
import { countWaiting, sendWaiting } from "./queue.js";
import { call, isRevoked } from "./server.js";

const BEAT_MS = 30_000;
const RETRY_MS = 2000;
const CHECK_MS = 200;

/**
 * The last heartbeat's reply, which a reload keeps.
 * @type {{name: string, site: string, logo: string, now: string, directions: string[], queue_key: string,
 *   language?: string}}
 */
export const kiosk = recall("kiosk") ?? { now: "", directions: [], queue_key: "" };

/** It is "offline" until the queue is sent too, since the server guesses in or out from what it has. */
export const line = { state: /** @type {"starting" | "online" | "offline"} */ ("starting"), trouble: "" };

let version = "";
let nextBeat = 0;

/** @param {string | number} moment */
export function timeOfDay(moment) {
  // The offset is the server's, since an old tablet does not know every time zone.
  const offset = Date.parse(kiosk.now.replace(/[+-]\d\d:\d\d$/, "Z")) - Date.parse(kiosk.now);
  const style = /** @type {const} */ ({ timeStyle: "short", timeZone: "UTC" });
  return new Date(new Date(moment).getTime() + offset).toLocaleTimeString(locale(), style);
}

/** A call has failed. @param {unknown} error @param {number} wait Until the server is tried again. */
export function lose(error, wait = RETRY_MS) {
  if (isRevoked(error)) location.replace(byId("stage").dataset.pairing ?? "");
  Object.assign(line, { state: "offline", trouble: explain(error) });
  nextBeat = Date.now() + wait;
}

/** @param {boolean} cameraDown */
async function beat(cameraDown) {
  const status = await call("heartbeat", { camera_down: String(cameraDown) });
  remember("kiosk", Object.assign(kiosk, status));
  showSite();
  setOwnLanguage(status.language);
  if (await countWaiting()) {
    await sendWaiting();
    if (!(await countWaiting())) beatSoon();
  } else {
    setServerTime(status.now);
  }
  Object.assign(line, { state: "online", trouble: "" });
  version ||= status.version;
  if (version !== status.version) takeUpgrade();
}

function showSite() {
  write(byId("place"), kiosk.name);
  const [logo, name] = /** @type {Element} */ (document.querySelector(".brand")).children;
  if (logo.getAttribute("src") !== kiosk.logo) logo.setAttribute("src", kiosk.logo);
  name.textContent = kiosk.site;
  showTime();
}

function showTime() {
  if (kiosk.now) write(byId("clock"), timeOfDay(serverTime()));
}

/** Make the next heartbeat due now. */
export function beatSoon() {
  nextBeat = 0;
}

/**
 * Runs beside the screen's loop, so that nobody waits for a server that does not answer.
 * @param {() => boolean} isCameraDown
 */
export async function keepInTouch(isCameraDown) {
  let reportedDown = false;
  for (;;) {
    const wait = nextBeat - Date.now();
    if (wait <= 0 || wait > BEAT_MS || isCameraDown() !== reportedDown) {
      [nextBeat, reportedDown] = [Date.now() + BEAT_MS, isCameraDown()];
      await beat(reportedDown).catch(lose);
    }
    await new Promise((resolve) => setTimeout(resolve, CHECK_MS));
  }
}

if (kiosk.language !== undefined) setOwnLanguage(kiosk.language); // the page may be an older one, kept for offline
document.addEventListener("visibilitychange", beatSoon);
setInterval(showTime, 1000);
