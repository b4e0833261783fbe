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

/**
 * @param {string} url
 * @param {RequestInit} [options]
 * @returns {Promise<any>} The JSON reply. An error reply throws a RequestError; no reply, a TypeError.
 */
export async function request(url, options = {}) {
  const token = document.querySelector("meta[name=csrf-token]")?.getAttribute("content") ?? "";
  const headers = { Accept: "application/json", "X-CSRFToken": token, ...options.headers };
  const response = await fetch(url, { ...options, headers });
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
