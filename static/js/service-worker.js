/** Answers from what `offline.js` has kept, whenever the server does not. */

const PATIENCE_MS = 3000;
const RETRY_AFTER_MS = 5000; // so that a page does not wait again for each of its files

const worker = /** @type {any} */ (self); // the page's types and a worker's cannot be checked together
let slowAt = -Infinity;

/** @param {Request} request */
async function answer(request) {
  const cache = await caches.open(new URL(worker.registration.scope).pathname);
  const kept = await cache.match(request, { ignoreSearch: true, ignoreVary: true });
  if (!kept) return fetch(request);
  if (performance.now() - slowAt < RETRY_AFTER_MS) return kept;
  try {
    const fresh = await fetch(request, { signal: AbortSignal.timeout(PATIENCE_MS) });
    return fresh.status < 500 ? fresh : kept;
  } catch (error) {
    if (error instanceof DOMException) slowAt = performance.now();
    return kept;
  }
}

worker.addEventListener("install", () => worker.skipWaiting());
worker.addEventListener("fetch", (/** @type {any} */ event) => {
  if (event.request.method === "GET") event.respondWith(answer(event.request));
});
