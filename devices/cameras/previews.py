"""A camera's live picture, on its way from the process that runs the camera to an open page.

The two may be on different machines, so it passes through the database. It shows passers-by, so it is
encrypted for a key that only that page holds: no disk or backup gets a picture that can be opened later.
"""

import json
from datetime import timedelta
from typing import Any

from cryptography.hazmat.primitives import hpke
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

from core.clock.deadlines import shared_now
from core.storage.durability import without_waiting_for_disk
from devices.cameras.models import Camera, Viewer

SUITE = hpke.Suite(hpke.KEM.X25519, hpke.KDF.HKDF_SHA256, hpke.AEAD.AES_128_GCM)
PATIENCE = timedelta(seconds=5)  # a page that has not asked for this long is closed


@without_waiting_for_disk()
def ask(camera: Camera, page_key: bytes) -> dict[str, Any] | None:
    """The latest picture for this page, and a request for more."""
    private_key = X25519PrivateKey.from_private_bytes(page_key)
    viewer, _new = camera.viewers.update_or_create(
        public_key=private_key.public_key().public_bytes_raw().hex(), defaults={"asked_at": shared_now()}
    )
    return json.loads(SUITE.decrypt(bytes(viewer.sealed), private_key)) if viewer.sealed else None


def waiting() -> list[Viewer]:
    """The pages that are open. The others are forgotten."""
    if not (viewers := list(Viewer.objects.defer("sealed"))):
        return []
    now = shared_now()
    gone = [viewer for viewer in viewers if abs(now - viewer.asked_at) > PATIENCE]
    Viewer.objects.filter(pk__in=[viewer.pk for viewer in gone]).delete()
    return [viewer for viewer in viewers if viewer not in gone]


def send(viewer: Viewer, preview: dict[str, Any]) -> None:
    public_key = X25519PublicKey.from_public_bytes(bytes.fromhex(viewer.public_key))
    Viewer.objects.filter(pk=viewer.pk).update(sealed=SUITE.encrypt(json.dumps(preview).encode(), public_key))
