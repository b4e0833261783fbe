"""Replaced kiosk secrets in the record of removals. `pairing` records them."""

from core.backup import removals
from devices.kiosks import pairing
from devices.kiosks.models import Kiosk


@removals.kind("kiosk", "Kiosks to pair again")
def replaced_secret(token_hash: str) -> bool:
    """A kiosk that was paired again is revoked too, since the backup does not know its new secret."""
    if kiosk := Kiosk.objects.filter(token_hash=token_hash).first():
        pairing.revoke(kiosk, removals.ACTOR)
    return bool(kiosk)
