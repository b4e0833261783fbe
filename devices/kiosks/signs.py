"""What the checks for fakes need from the site: the kiosk's room, the passive check and past attempts."""

from datetime import datetime, timedelta
from functools import cache, partial
from itertools import takewhile
from pathlib import Path

from django.utils import timezone
from django.utils.translation import gettext as _

from core import model_store
from core.storage.durability import without_waiting_for_disk
from core.web.limits import image_slot
from core.web.problems import DOUBTED
from devices.kiosks.models import Kiosk, OpenAttempt
from enrollment.people.models import Person
from recognition.gallery import live_matcher
from recognition.models import Recognition
from vision.decisions import Matcher
from vision.faces import Search
from vision.hints import is_near
from vision.images import decode
from vision.liveness import Setting, Standing
from vision.liveness.passive import PassiveCheck
from vision.liveness.room import Room, learn
from vision.methods import HAAR_METHODS
from vision.model_files import MINIFASNET

MEMORY = timedelta(minutes=10)
RUN_OF_FAILURES = 2


def setting_for(kiosk: Kiosk, matcher: Matcher, at: datetime | None = None) -> Setting:
    """For an attempt that is made now, or that was made at `at`."""
    check = None if why_no_passive_check(matcher.method.name) else _load(model_store.folder_for(MINIFASNET))
    return Setting(
        matcher, Room.from_bytes(bytes(kiosk.room)), check, partial(_standing, kiosk, at or timezone.now())
    )


def why_no_passive_check(method: str) -> str:
    """Empty if it is in use."""
    if not model_store.has(MINIFASNET):
        return _("Its model file, %s, is missing.") % MINIFASNET.name
    # The network was trained, and its limits were measured, on another detector's boxes.
    if method in HAAR_METHODS:
        return _("It does not work with the recognition method that this site uses.")
    return ""


def someone_is_near(kiosk: Kiosk, file: bytes) -> bool:
    """For a kiosk that is waiting. It identifies nobody, and learns the room from an empty frame."""
    detector = live_matcher().method.detector
    with image_slot("kiosks"):
        photo = decode(file)
        if any(is_near(photo, face) for face in detector.detect(photo, Search.NEAR)):
            return True
        known = Room.from_bytes(bytes(kiosk.room))
        room = learn(known, photo)
    if room and room is not known:
        with without_waiting_for_disk():
            Kiosk.objects.filter(pk=kiosk.pk).update(room=room.to_bytes())
    return False


@cache
def _load(folder: Path) -> PassiveCheck:
    return PassiveCheck(MINIFASNET.read(folder))


def _standing(kiosk: Kiosk, at: datetime, person_id: int) -> Standing:
    exempt = Person.objects.filter(pk=person_id, turn_exempt=True).exists()
    return Standing(exempt, _kept_failing(kiosk, at, person_id))


def _kept_failing(kiosk: Kiosk, at: datetime, person_id: int) -> bool:
    """Whether two attempts, or one under doubt, have failed since their last check-in.

    One doubted failure is enough, because a fake could otherwise retry until it raised no doubt.
    """
    recent = Recognition.objects.filter(
        person=person_id, at__range=(at - MEMORY, at), source=Recognition.Source.KIOSK
    )
    latest = list(recent.order_by("-at").values_list("result", "problem", "at", named=True)[:RUN_OF_FAILURES])
    failures = list(takewhile(lambda entry: entry.result == Recognition.Result.REFUSED, latest))
    since = latest[len(failures)].at if len(failures) < len(latest) else at - MEMORY
    # An attacker can abandon an attempt that asks for the wrong side. It reaches the history only when it
    # expires, so open attempts count too.
    dropped = OpenAttempt.objects.filter(
        person=person_id,
        kiosk=kiosk,
        expires_at__range=(since + OpenAttempt.LIFETIME, at + OpenAttempt.LIFETIME),
    )
    return (
        any(entry.problem == DOUBTED for entry in failures)
        or len(failures) + dropped.count() >= RUN_OF_FAILURES
    )
