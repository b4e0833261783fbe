/** Sealing with the server's public key. Only `devices/kiosks/offline/seals.py` can open the result. */

const CURVE = { name: "ECDH", namedCurve: "P-256" };

/**
 * @param {string} publicKey A point, in base64.
 * @param {Blob} content
 * @returns {Promise<ArrayBuffer>}
 */
export async function seal(publicKey, content) {
  const { subtle } = crypto;
  const point = Uint8Array.from(atob(publicKey), (letter) => letter.charCodeAt(0));
  const server = await subtle.importKey("raw", point, CURVE, false, []);
  const own = await subtle.generateKey(CURVE, false, ["deriveBits"]);
  const ownPoint = await subtle.exportKey("raw", own.publicKey);
  const shared = await subtle.deriveBits({ name: "ECDH", public: server }, own.privateKey, 256);
  const key = await subtle.deriveKey(
    { name: "HKDF", hash: "SHA-256", salt: new Uint8Array(), info: ownPoint },
    await subtle.importKey("raw", shared, "HKDF", false, ["deriveKey"]),
    { name: "AES-GCM", length: 256 },
    false,
    ["encrypt"],
  );
  const iv = crypto.getRandomValues(new Uint8Array(12));
  const sealed = await subtle.encrypt({ name: "AES-GCM", iv }, key, await content.arrayBuffer());
  return new Blob([ownPoint, iv, sealed]).arrayBuffer();
}
