/**
 * The camera of every page.
 *
 *     const camera = new Camera(video, { chooser, onError: (error) => show(error.message) });
 *     if (await camera.open()) {
 *       const stop = sendFrames(camera, async (frame, signal) => { ...; return 100; });
 *     }
 *
 * Frames are never mirrored: mirror the preview in CSS. The video element's `--aspect` property
 * and its parent's follow the stream's width over height, also when the device is rotated.
 */

const CHOICE_KEY = "facesite.camera";
const WATCH_MS = 1000;
const STALL_CHECKS = 3;

/** @typedef {"refused" | "missing" | "busy" | "unplugged" | "insecure"} CameraErrorKind */

/** @type {Record<CameraErrorKind, () => string>} */
const MESSAGES = {
  refused: () =>
    gettext("The camera is blocked for this page. Allow it in the browser's address bar, then try again."),
  missing: () => gettext("No camera was found. Connect one, then try again."),
  busy: () => gettext("The camera is busy. Close the other program or tab that uses it, then try again."),
  unplugged: () => gettext("The camera was disconnected. Plug it back in, or choose another one."),
  insecure: () =>
    gettext("Browsers give the camera only to HTTPS pages. Open this page at its https:// address."),
};

/** @type {Record<string, CameraErrorKind>} Any other failure means that the device would not start. */
const KINDS = {
  NotAllowedError: "refused",
  SecurityError: "refused",
  NotFoundError: "missing",
  OverconstrainedError: "missing",
};

/** Why there is no picture. `message` is translated, and says what to do. */
export class CameraError extends Error {
  /** @param {CameraErrorKind} kind */
  constructor(kind) {
    super(MESSAGES[kind]());
    this.kind = kind;
  }
}

/** Browsers that block site data throw on any use of localStorage; the choice then lasts for this page. */
function choiceStore() {
  try {
    return localStorage;
  } catch {
    return null;
  }
}

/**
 * @typedef {object} CameraOptions
 * @property {(error: CameraError) => void} onError Opening failed, or the camera was lost later.
 * @property {() => void} [onReady] A picture is showing: after `open`, a restart or a change of camera.
 * @property {HTMLSelectElement | null} [chooser] Filled with the cameras. With fewer than two, it or the
 *   `[data-camera-choice]` element around it is hidden.
 * @property {number} [width] The stream's preferred longer side, in pixels.
 */

export class Camera {
  /** @type {MediaStream | null} */
  #stream = null;
  #canvas = document.createElement("canvas");
  #choice = choiceStore()?.getItem(CHOICE_KEY) ?? "";
  #wanted = false;
  #generation = 0; // an `open` that a later `open` or `close` overtook gives its stream back
  #watchdog = 0;
  #video;
  #options;

  /**
   * @param {HTMLVideoElement} video
   * @param {CameraOptions} options
   */
  constructor(video, options) {
    this.#video = video;
    this.#options = options;
    video.muted = video.playsInline = true;
    video.addEventListener("resize", () => this.#publishAspect());
    options.chooser?.addEventListener("change", () => this.#choose(options.chooser?.value ?? ""));
    navigator.mediaDevices?.addEventListener("devicechange", () => {
      if (this.#wanted) void (this.#stream ? this.#listCameras() : this.open());
    });
    addEventListener("pagehide", () => this.#release());
    addEventListener("pageshow", (event) => event.persisted && this.#wanted && this.open());
  }

  /** Whether there is a picture to grab. */
  get live() {
    return this.#stream !== null && this.#video.readyState >= HTMLMediaElement.HAVE_CURRENT_DATA;
  }

  /**
   * Start the remembered camera, or else the one that faces the user. Call it again to retry.
   * @returns {Promise<boolean>} Whether it started. It never rejects: a failure goes to `onError`.
   */
  async open() {
    this.#release();
    this.#wanted = true;
    if (!isSecureContext) return this.#fail("insecure");
    const generation = this.#generation;
    let stream;
    try {
      stream = await this.#request();
    } catch (error) {
      if (generation !== this.#generation) return false;
      return this.#fail(KINDS[/** @type {Error} */ (error).name] ?? "busy");
    }
    if (generation !== this.#generation) {
      stream.getTracks().forEach((track) => track.stop());
      return false;
    }
    this.#show(stream);
    return true;
  }

  /** Switch the camera and its light off. */
  close() {
    this.#wanted = false;
    this.#release();
  }

  /**
   * The current picture as an unmirrored JPEG, in the stream's own proportions.
   * @param {number} [maxSide] The longer side is scaled down to this.
   * @param {number} [quality]
   * @returns {Promise<Blob | null>} null while there is no picture.
   */
  async grab(maxSide = 640, quality = 0.85) {
    if (!this.live) return null;
    const { videoWidth, videoHeight } = this.#video;
    const scale = Math.min(1, maxSide / Math.max(videoWidth, videoHeight));
    const canvas = this.#canvas;
    canvas.width = Math.round(videoWidth * scale);
    canvas.height = Math.round(videoHeight * scale);
    canvas.getContext("2d", { alpha: false })?.drawImage(this.#video, 0, 0, canvas.width, canvas.height);
    return new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", quality));
  }

  /** @returns {Promise<MediaStream>} */
  async #request() {
    const size = { width: { ideal: this.#options.width ?? 1280 } };
    if (this.#choice) {
      try {
        return await navigator.mediaDevices.getUserMedia({
          video: { ...size, deviceId: { exact: this.#choice } },
        });
      } catch (error) {
        // A remembered camera that is gone must not stop the others from working.
        if (KINDS[/** @type {Error} */ (error).name] !== "missing") throw error;
      }
    }
    return navigator.mediaDevices.getUserMedia({ video: { ...size, facingMode: "user" } });
  }

  /** @param {MediaStream} stream */
  #show(stream) {
    this.#stream = this.#video.srcObject = stream;
    stream.getVideoTracks()[0].addEventListener("ended", () => {
      if (this.#stream === stream) this.#fail("unplugged");
    });
    this.#video.play().then(
      () => this.#stream === stream && this.#options.onReady?.(),
      () => {}, // interrupted by a restart, or left to the watchdog
    );
    this.#watch();
    void this.#listCameras();
  }

  /** Restart a stream that delivers no new frames, as after sleep or a driver's hiccup. */
  #watch() {
    let frames = -1;
    let stalls = 0;
    this.#watchdog = window.setInterval(() => {
      const now = this.#video.getVideoPlaybackQuality().totalVideoFrames || this.#video.currentTime;
      stalls = now === frames && !document.hidden ? stalls + 1 : 0;
      frames = now;
      if (stalls >= STALL_CHECKS) void this.open();
    }, WATCH_MS);
  }

  #release() {
    this.#generation += 1;
    clearInterval(this.#watchdog);
    this.#stream?.getTracks().forEach((track) => track.stop());
    this.#stream = this.#video.srcObject = null;
  }

  /** @param {CameraErrorKind} kind */
  #fail(kind) {
    this.#release();
    void this.#listCameras();
    this.#options.onError(new CameraError(kind));
    return false;
  }

  /** @param {string} deviceId */
  #choose(deviceId) {
    this.#choice = deviceId;
    choiceStore()?.setItem(CHOICE_KEY, deviceId);
    if (this.#wanted) void this.open();
  }

  async #listCameras() {
    const { chooser } = this.#options;
    if (!chooser) return;
    const devices = (await navigator.mediaDevices?.enumerateDevices()) ?? [];
    const cameras = devices.filter((device) => device.kind === "videoinput" && device.deviceId);
    const current = this.#stream?.getVideoTracks()[0].getSettings().deviceId ?? this.#choice;
    chooser.replaceChildren(
      ...cameras.map(({ label, deviceId }, index) => {
        const name = label || `${gettext("Camera")} ${index + 1}`;
        return new Option(name, deviceId, false, deviceId === current);
      }),
    );
    const field = /** @type {HTMLElement} */ (chooser.closest("[data-camera-choice]") ?? chooser);
    field.hidden = cameras.length < 2;
  }

  #publishAspect() {
    const { videoWidth, videoHeight, parentElement } = this.#video;
    if (!videoHeight) return;
    for (const element of [this.#video, parentElement]) {
      element?.style.setProperty("--aspect", String(videoWidth / videoHeight));
    }
  }
}

/**
 * Hand frames to `handle`, one at a time. Each is grabbed only when the one before is done, so a slow
 * server gets fewer frames and never a stale one. It waits while the camera is down or the tab is hidden.
 *
 * @param {Camera} camera
 * @param {(frame: Blob, signal: AbortSignal) => Promise<number | void>} handle Returns the milliseconds
 *   from this frame to the next (default `interval`). Give `signal` to `fetch`: it aborts on stop and
 *   after `timeout`.
 * @param {object} [options]
 * @param {(error: unknown) => number | void} [options.onError] `handle` threw. Returns the milliseconds to
 *   wait (default one second); the loop carries on.
 * @param {number} [options.interval]
 * @param {number} [options.timeout]
 * @param {number} [options.maxSide]
 * @param {number} [options.quality]
 * @returns {() => void} Stops the loop.
 */
export function sendFrames(camera, handle, options = {}) {
  const { onError = console.error, interval = 100, timeout = 10_000, maxSide, quality } = options;
  let stopped = false;
  let timer = 0;
  let request = new AbortController();

  async function next() {
    const started = performance.now();
    request = new AbortController();
    const deadline = setTimeout(() => request.abort(), timeout);
    let wait;
    try {
      const frame = document.hidden ? null : await camera.grab(maxSide, quality);
      const pace = frame && !stopped ? await handle(frame, request.signal) : undefined;
      wait = (pace ?? interval) - (performance.now() - started);
    } catch (error) {
      if (!stopped) wait = onError(error) ?? 1000;
    }
    clearTimeout(deadline);
    if (!stopped) timer = window.setTimeout(next, wait);
  }

  void next();
  return () => {
    stopped = true;
    clearTimeout(timer);
    request.abort();
  };
}
