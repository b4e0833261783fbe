"""Pictures of each stage that a frame goes through in the two papers' methods."""

from typing import Any

import numpy as np
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from enrollment.people.models import Person
from recognition.lab.charts import Chart, Line, round_ticks
from recognition.lab.comparison import Answer
from recognition.pictures import data_url
from vision.detectors.haar import CROP_SIZE, HaarDetector, equalise
from vision.faces import View
from vision.images import Photo
from vision.methods.base import Array, Gallery, Sample
from vision.methods.eigenfaces import face_space
from vision.methods.histogram import peak_correlations

FRAME_SIDE = 720
EIGENFACES_SHOWN = 5
PARTIAL_RECONSTRUCTIONS = (3, 10)
VIEWS = {
    View.FRONT: gettext_lazy("Front"),
    View.LEFT: gettext_lazy("Turned to their left"),
    View.RIGHT: gettext_lazy("Turned to their right"),
}


def stages(photo: Photo, answers: list[Answer]) -> dict[str, Any]:
    by_name = {answer.method.name: answer for answer in answers}
    eigenfaces, histogram = by_name["eigenfaces"], by_name["histogram"]
    detector = eigenfaces.method.detector
    assert isinstance(detector, HaarDetector) and eigenfaces.matcher and histogram.matcher
    hits = detector.hits(photo)
    shown: dict[str, Any] = {
        "photo": photo,
        "frame": data_url(photo, FRAME_SIDE),
        "views": [
            (view, label, [hit.box for hit in hits if hit.view is view]) for view, label in VIEWS.items()
        ],
        "spaces": [
            (label, _space_pictures(eigenfaces.matcher.gallery, view)) for view, label in VIEWS.items()
        ],
    }
    if sighting := eigenfaces.sighting:
        aligned = detector.align(photo, sighting.face)
        shown |= {
            "face": sighting.face,
            "view": VIEWS[sighting.face.view],
            "crops": [(_("Aligned"), _face_url(aligned)), (_("Equalised"), _face_url(equalise(aligned)))],
        }
        if sighting.sample:
            shown["reconstructions"] = _reconstructions(eigenfaces.matcher.gallery, sighting.sample)
    if histogram.sighting and histogram.sighting.sample and histogram.nearest:
        shown |= _histograms(histogram.matcher.gallery, histogram.sighting.sample, histogram.nearest)
    return shown


def _space_pictures(gallery: Gallery, view: View) -> list[tuple[str, str]]:
    if not (space := face_space(gallery, view)):
        return []
    leading = [127.5 + 127.5 * row / np.abs(row).max() for row in space.eigenfaces[:EIGENFACES_SHOWN]]
    numbered = [(str(rank), _face_url(picture)) for rank, picture in enumerate(leading, 1)]
    return [(_("Mean"), _face_url(space.mean)), *numbered]


def _reconstructions(gallery: Gallery, probe: Sample) -> list[tuple[str, str]]:
    if not (space := face_space(gallery, probe.view)):
        return []
    projection = space.project(probe.feature)
    ranks = np.arange(len(projection))
    counts = [*(count for count in PARTIAL_RECONSTRUCTIONS if count < len(ranks)), len(ranks)]
    rebuilt = [(_("From %d") % n, _face_url(space.reconstruct(projection * (ranks < n)))) for n in counts]
    return [*rebuilt, (_("This face"), _face_url(probe.feature))]


def _histograms(gallery: Gallery, probe: Sample, match: Person) -> dict[str, Any]:
    own = gallery.arrays["histograms"][gallery.people[gallery.arrays["owners"]] == match.pk]
    peaks = peak_correlations(own, probe.feature)
    best = own[peaks.argmax()]
    lines = [
        Line(match.name, list(enumerate(best.tolist())), "other area"),
        Line(_("This face"), list(enumerate(probe.feature.tolist())), "same"),
    ]
    y_ticks = round_ticks([0, float(best.max()), float(probe.feature.max())], 4)
    chart = Chart(_("Pixels at each grey level"), _("Grey level"), [0, 64, 128, 192, 255], y_ticks, lines)
    return {"histograms": chart, "peak": float(peaks.max())}


def _face_url(grey: Array) -> str:
    return data_url(Photo(grey.reshape(CROP_SIZE, CROP_SIZE).clip(0, 255).astype(np.uint8)), CROP_SIZE)
