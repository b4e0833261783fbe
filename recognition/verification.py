"""Whether a photo shows the person whom it is claimed to show, or the one in another photo."""

from typing import Any

from django.utils.translation import gettext as _

from core.methods import get_method, has_model_files
from core.web.errors import Refusal
from core.web.limits import image_slot
from enrollment.people.models import Person
from recognition import history
from recognition.gallery import live_matcher
from recognition.models import GalleryState
from vision.decisions import Decision, Matcher, Outcome, rounded
from vision.faces import Face
from vision.images import Photo, decode
from vision.methods import NEURAL_METHOD, OFFLINE_METHOD
from vision.methods.base import Method, Sample
from vision.pipeline import Sighting, identify, sample_face, usable_face
from vision.thresholds import Strictness, default_threshold


def verify(file: bytes, person: Person, origin: history.Origin) -> dict[str, Any]:
    """Raises `UnusableImageError` unless the photo has one face that can be judged."""
    not_enrolled = Refusal("not_enrolled", _("This person is not enrolled, or is deactivated."), 409)
    if not (person.enrolled_at and person.is_active):
        raise not_enrolled
    state = GalleryState.load()
    matcher = live_matcher(state, for_kiosk=True)  # a match opens doors, so it is never lenient
    with image_slot():
        photo = decode(file)
        face, sample = _one_face(matcher.method, photo)
    samples = [sample]
    distance = matcher.distance_to(person.pk, samples)
    # An enrolled look-alike who is as near, or nearer, must not pass as them.
    match = matcher.decide(samples).person == person.pk
    decision = (
        Decision(Outcome.RECOGNISED, person.pk, distance)
        if match
        else Decision(Outcome.UNKNOWN, None, distance)
    )
    # An unmatched face may be another enrolled person's, whose erasure would not find it: it is not kept.
    if not history.save(history.entry(origin, matcher, decision, photo, face, keep_unknown=False)):
        raise not_enrolled
    return {
        "match": match,
        "distance": rounded(distance),
        "threshold": rounded(matcher.threshold),
        "method": matcher.method.name,
        "box": list(face.box),
        "yaw": round(face.yaw, 1),
    }


def compare(source: bytes, target: bytes) -> tuple[Matcher, Face, list[Sighting]]:
    """The source's one face, and each of the target's judged against it alone. Nothing is stored."""
    # The other methods cannot be trained on one face.
    method = get_method(NEURAL_METHOD if has_model_files() else OFFLINE_METHOD)
    levels = (Strictness.BALANCED, Strictness(GalleryState.load().strictness))
    threshold = min(default_threshold(method.name, 1, level) for level in levels)
    with image_slot():
        face, sample = _one_face(method, decode(source))
        matcher = Matcher(method, method.fit({1: [sample]}), threshold)
        return matcher, face, identify(matcher, decode(target))


def _one_face(method: Method, photo: Photo) -> tuple[Face, Sample]:
    face, quality = usable_face(method.detector, photo)
    return face, sample_face(method, photo, face, quality)
