/** The kiosk's calls. Its secret travels in a cookie that no script can read. */

import { request, RequestError } from "../request.js";

const TIMEOUT_MS = 10_000;

/**
 * @typedef {object} Recorded
 * @property {{name: string}} person
 * @property {{direction: "in" | "out", at: string, repeated: boolean, receipt: string | null,
 *   can_swap: boolean, day_minutes: number | null}} check_in
 */

/**
 * @param {string} path
 * @param {Blob | Record<string, string | Blob>} [content] A frame, or fields.
 * @returns {Promise<any>}
 */
export async function call(path, content = {}) {
  const body = new FormData();
  const fields = content instanceof Blob ? { image: content } : content;
  for (const [name, value] of Object.entries(fields)) body.append(name, value);
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), TIMEOUT_MS);
  try {
    const options = { method: "POST", headers: { "X-Kiosk-Page": "1" }, body, signal: deadline.signal };
    return await request(`/api/v1/kiosk/${path}`, options);
  } finally {
    clearTimeout(timer);
  }
}

/** @param {unknown} error @param {...string} codes */
export const refusedWith = (error, ...codes) => error instanceof RequestError && codes.includes(error.code);

/** @param {unknown} error */
export const isRevoked = (error) => refusedWith(error, "not_authenticated");

/** No answer, or one that says that the server cannot work. @param {unknown} error */
export const isOutage = (error) => !(error instanceof RequestError) || (error.status > 500 && error.code !== "busy");
