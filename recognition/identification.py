"""Who is in an image. The page, the API and the command all call this."""

from typing import Any, NamedTuple

from core.web.limits import image_slot
from core.web.problems import explain
from enrollment.people.models import Person
from recognition import history, streams
from recognition.gallery import live_matcher
from recognition.limits import as_seen_by
from recognition.models import GalleryState, Recognition
from recognition.pictures import data_url
from vision import pipeline
from vision.decisions import Matcher, rounded
from vision.images import Photo, decode

PREVIEW_SIDE = 1600


class Look(NamedTuple):
    matcher: Matcher
    photo: Photo
    sightings: list[pipeline.Sighting]
    names: dict[int, str]  # of the candidates who are still enrolled


def look(file: bytes, origin: history.Origin, *, for_kiosk: bool = False) -> Look:
    """Judge every face, and log it. Raises `UnusableImageError` for a file that is no image."""
    state = GalleryState.load()
    matcher = live_matcher(state, for_kiosk=for_kiosk)
    with image_slot():
        photo = decode(file)
        # The API answers for this frame alone. The page's webcam shows the whole visit's decision so far.
        is_webcam = origin.stream and origin.source == Recognition.Source.PAGE
        sightings = None if is_webcam else pipeline.identify(matcher, photo)
        if origin.stream or sightings is None:
            sightings = streams.follow(origin, matcher, photo, sightings, state.keep_unknown_faces)
            return Look(matcher, photo, sightings, Person.objects.names(history.candidates_of(sightings)))
    names = history.record(origin, matcher, photo, sightings, state.keep_unknown_faces)
    return Look(matcher, photo, sightings, names)


def identify(
    file: bytes, origin: history.Origin, caller: object = None, *, preview: bool = False
) -> dict[str, Any]:
    """The reply of `POST /api/v1/identify`."""
    matcher, photo, sightings, names = look(file, origin)
    shown = {}
    if preview:
        with image_slot():
            shown["preview"] = data_url(photo, PREVIEW_SIDE)
    return {
        "method": matcher.method.name,
        "threshold": rounded(matcher.threshold),
        "width": photo.width,
        "height": photo.height,
        "faces": [_describe(sighting, names, caller) for sighting in sightings],
        **shown,
    }


def _describe(sighting: pipeline.Sighting, names: dict[int, str], caller: object) -> dict[str, Any]:
    decision = as_seen_by(caller, sighting.decision)
    return {
        "box": list(sighting.face.box),
        "yaw": round(sighting.face.yaw, 1),
        "result": decision.outcome.value,
        "reason": explain(sighting.problem) if sighting.problem else None,
        "distance": rounded(decision.distance),
        "person": {"id": decision.person, "name": names[decision.person]}
        if decision.person in names
        else None,
        "candidates": [
            {
                "id": candidate.person,
                "name": names[candidate.person],
                "distance": rounded(candidate.distance),
            }
            for candidate in decision.candidates
            if candidate.person in names
        ],
    }
