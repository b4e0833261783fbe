/** Lets a page open again without the network. */

/**
 * Keeps this page and the files that it has loaded. What its script fetches is its own to keep.
 * @returns {Promise<boolean>} False where the browser allows no service worker, as over plain HTTP.
 */
export async function keepForOffline() {
  if (!("serviceWorker" in navigator)) return false;
  if (document.readyState !== "complete") await new Promise((resolve) => addEventListener("load", resolve));
  const loaded = /** @type {PerformanceResourceTiming[]} */ (performance.getEntriesByType("resource"));
  const files = loaded.filter(({ initiatorType }) => initiatorType !== "fetch").map(({ name }) => name);
  try {
    await navigator.serviceWorker.register("/service-worker.js", { scope: location.pathname });
    await navigator.serviceWorker.ready;
    await (await caches.open(location.pathname)).addAll([...new Set([location.pathname, ...files])]);
    return true;
  } catch {
    return false; // offline now, or a certificate that this device does not trust
  }
}
