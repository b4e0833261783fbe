"""Opening what `static/js/kiosk/seal.js` sealed: ECDH on P-256, HKDF-SHA-256, then AES-256-GCM.

A sealed message is the sender's one-time public key, the nonce and the ciphertext.
"""

from base64 import b64encode

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.utils.crypto import salted_hmac

from devices.kiosks.models import Kiosk

CURVE = ec.SECP256R1()
POINT_BYTES, NONCE_BYTES = 65, 12


def public_key(kiosk: Kiosk) -> str:
    point = _private_key(kiosk).public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
    return b64encode(point).decode()


def unseal(kiosk: Kiosk, sealed: bytes) -> bytes:
    """Raises ValueError if it is damaged, another kiosk's, or from before a revocation."""
    point, rest = sealed[:POINT_BYTES], sealed[POINT_BYTES:]
    shared = _private_key(kiosk).exchange(
        ec.ECDH(), ec.EllipticCurvePublicKey.from_encoded_point(CURVE, point)
    )
    cipher = AESGCM(HKDF(SHA256(), 32, salt=None, info=point).derive(shared))
    try:
        return cipher.decrypt(rest[:NONCE_BYTES], rest[NONCE_BYTES:], None)
    except InvalidTag as error:
        raise ValueError("The seal does not fit.") from error


def _private_key(kiosk: Kiosk) -> ec.EllipticCurvePrivateKey:
    """Made from the site's signing key. Pairing again keeps it, so no visit is lost; revoking does not."""
    secret = salted_hmac("kiosk queue", f"{kiosk.pk} {kiosk.revocations}", algorithm="sha256").digest()
    return ec.derive_private_key(int.from_bytes(secret) >> 1, CURVE)  # 255 bits are below the curve's order
