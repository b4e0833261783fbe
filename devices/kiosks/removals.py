"""Replaced kiosk secrets and revocations in the record of removals. `pairing` records them."""

from core.backup import removals
from devices.kiosks import pairing
from devices.kiosks.models import Kiosk


@removals.kind("kiosk", "Kiosks to pair again")
def replaced_secret(token_hash: str) -> bool:
    """Unpairs a kiosk whose secret was replaced after the backup. Its queued visits stay readable."""
    if kiosk := Kiosk.objects.filter(token_hash=token_hash).first():
        pairing.unpair(kiosk, removals.ACTOR, kiosk.revocations)
    return bool(kiosk)


@removals.kind("revocation", "Kiosks revoked again")
def revocation(subject: str) -> bool:
    count, _space, name = subject.partition(" ")
    for kiosk in Kiosk.objects.all():
        if pairing.lasting_name(kiosk) == name and count.isdecimal() and kiosk.revocations < int(count):
            pairing.unpair(kiosk, removals.ACTOR, int(count))
            return True
    return False
