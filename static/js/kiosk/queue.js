/** Visits that wait for the server. They are sealed before they are stored, and nothing here can open them. */

import { serverTime } from "./clock.js";
import { seal } from "./seal.js";
import { call, isOutage, isRevoked, refusedWith } from "./server.js";

const MOST_VISITS = 2000;

/** @returns {Promise<IDBDatabase>} */
function open() {
  const opening = indexedDB.open("facesite-kiosk");
  opening.onupgradeneeded = () => opening.result.createObjectStore("visits", { autoIncrement: true });
  return new Promise((resolve, reject) => {
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
}

/**
 * Resolves once the change is on the disk.
 * @template T
 * @param {(visits: IDBObjectStore) => IDBRequest<T>} act
 * @returns {Promise<T>}
 */
async function transact(act) {
  const database = await open();
  const transaction = database.transaction("visits", "readwrite", { durability: "strict" });
  const asked = act(transaction.objectStore("visits"));
  database.close(); // it waits for the transaction
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(asked.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

/** Oldest first. A browser that blocks site data has none. */
const waiting = () => transact((visits) => visits.getAllKeys()).catch(() => []);

export const countWaiting = async () => (await waiting()).length;
export const isFull = async () => (await countWaiting()) >= MOST_VISITS;

/**
 * Rejects if the browser has no room for it.
 * @param {string} publicKey
 * @param {object} visit
 * @param {Blob[]} files
 */
export async function enqueue(publicKey, visit, files) {
  const sealed = await seal(publicKey, new Blob([`${JSON.stringify(visit)}\n`, ...files]));
  await transact((visits) => visits.add(sealed));
  void navigator.storage?.persist?.();
}

/** Send each visit, and forget it only once the server has answered. Throws when the server is lost again. */
export async function sendWaiting() {
  for (const id of await waiting()) {
    const sealed = await transact((visits) => visits.get(id));
    if (!sealed) continue; // another tab has sent it
    try {
      await call("visits", { visit: new Blob([sealed]), now: new Date(serverTime()).toISOString() });
    } catch (error) {
      if (isOutage(error) || isRevoked(error)) throw error;
      if (!refusedWith(error, "unreadable_visit")) continue; // it is tried again after the next heartbeat
    }
    await transact((visits) => visits.delete(id));
  }
}
