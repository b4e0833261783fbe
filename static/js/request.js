/** Talking to the server from a page. */

/** The server answered with an error. `message` is fit to show. */
export class RequestError extends Error {
  /** @param {number} status @param {string} code @param {string} detail */
  constructor(status, code, detail) {
    super(detail);
    this.status = status;
    this.code = code;
  }
}

export const newSubmission = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

/** @type {Map<string, string>} By URL. Until it is answered, the same request again is a repeat of it. */
const unanswered = new Map();

/**
 * @param {string} url
 * @param {RequestInit} [options]
 * @returns {Promise<any>} The JSON reply. An error reply throws a RequestError; no reply, a TypeError.
 */
export async function request(url, options = {}) {
  const token = document.querySelector("meta[name=csrf-token]")?.getAttribute("content") ?? "";
  const submission = unanswered.get(url) ?? newSubmission();
  unanswered.set(url, submission);
  const own = { "X-CSRFToken": token, "X-Submission": submission, "X-Language": document.documentElement.lang };
  const headers = { Accept: "application/json", ...own, ...options.headers };
  const response = await fetch(url, { ...options, headers });
  await response.clone().blob(); // a reply that is cut off is lost too
  if (response.status < 500) unanswered.delete(url); // a proxy's 502 is no answer
  if (response.redirected) throw new RequestError(401, "logged_out", gettext("You are logged out. Reload the page."));
  if (response.status === 204) return null;
  if (response.ok) return response.json();
  const { code, detail } = await response.json().catch(() => ({}));
  throw new RequestError(response.status, code ?? "server_error", detail ?? gettext("The server could not answer."));
}

/**
 * @param {string} url
 * @param {Record<string, string | Blob> | FormData} [fields] Sent as multipart.
 * @param {RequestInit} [options]
 */
export function post(url, fields = {}, options = {}) {
  const body = fields instanceof FormData ? fields : new FormData();
  if (body !== fields) for (const [name, value] of Object.entries(fields)) body.append(name, value);
  return request(url, { method: "POST", body, ...options });
}

/** Words for any failure of `request`. @param {unknown} error */
export function explain(error) {
  return error instanceof RequestError ? error.message : gettext("The server cannot be reached.");
}
