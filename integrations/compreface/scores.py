"""Our measurements on CompreFace's scales, to which its clients apply cut-offs of their own."""

from vision.decisions import Matcher
from vision.faces import Face

LEAST_IF_NAMED = 0.9
MOST_IF_UNNAMED = 0.39  # Double Take shows a name from 0.4


def similarity(matcher: Matcher, distance: float | None, named: bool) -> float:
    """0.9 to 1 for a face that we name, else 0 to 0.39, so any cut-off between them decides as we do."""
    if distance is None:
        return 0.0
    scale = matcher.preset()
    nearness = 1 / (1 + (distance / scale) ** 2)
    return round(LEAST_IF_NAMED + (1 - LEAST_IF_NAMED) * nearness if named else MOST_IF_UNNAMED * nearness, 5)


def probability(face: Face) -> float:
    """Our detectors give a clear face about 0.9, and clients often ask for more. That becomes 0.999."""
    return round(1 - (1 - float(face.confidence)) ** 3, 5)
