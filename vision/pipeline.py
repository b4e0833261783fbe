"""From a photo to samples and decisions. The site and the experiments both go through here."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from vision.cores import CORES
from vision.crops import cut_crop
from vision.decisions import Decision, Matcher, Outcome, one_face_per_name
from vision.faces import Box, Detector, Face, Search
from vision.images import Photo, decode
from vision.methods.base import Array, Method, Sample
from vision.problems import Problem, UnusableImageError
from vision.quality import MIN_ENROLLED_SIZE, MIN_SIZE, Quality, assess, main_face
from vision.upright import find_faces

MAX_FACES = 200
CROWD = 12  # with this many faces or more, features are extracted on every core


@dataclass(frozen=True, eq=False)
class Enrolled:
    crop: bytes
    sample: Sample


@dataclass(frozen=True, eq=False)
class Sighting:
    face: Face
    problem: Problem | None
    sample: Sample | None  # None when there is a problem
    decision: Decision


def sample_face(method: Method, photo: Photo, face: Face, quality: Quality | None = None) -> Sample:
    """Align and extract. Pass `quality` when the face has been assessed already."""
    return _sample(method.extract(method.detector.align(photo, face)), face, quality or assess(photo, face))


def sample_faces(method: Method, photo: Photo, qualities: dict[Face, Quality]) -> dict[Face, Sample]:
    """Samples of the faces that have no problem.

    All are aligned before any is extracted, because extraction evicts the photo from the processor's cache.
    """
    usable = [face for face, quality in qualities.items() if not quality.problem]
    aligned = [method.detector.align(photo, face) for face in usable]
    with ThreadPoolExecutor(CORES) as threads:
        features = list((threads.map if len(usable) >= CROWD else map)(method.extract, aligned))
    return {face: _sample(one, face, qualities[face]) for face, one in zip(usable, features, strict=True)}


def usable_face(
    detector: Detector, photo: Photo, min_size: int = MIN_SIZE, *, may_be_empty: bool = False
) -> tuple[Face, Quality]:
    """The photo's one prominent face. Raises `UnusableImageError` unless there is one that can be judged."""
    face = main_face(find_faces(detector, photo, may_be_empty=may_be_empty))
    quality = assess(photo, face, min_size)
    if quality.problem:
        raise UnusableImageError(quality.problem)
    return face, quality


def enroll_photo(method: Method, photo: Photo) -> Enrolled:
    """The crop and sample of the photo's one face, or `UnusableImageError` with the reason."""
    face, quality = usable_face(method.detector, photo, MIN_ENROLLED_SIZE)
    return Enrolled(cut_crop(photo, face), sample_face(method, photo, face, quality))


def samples_in(crop: bytes, methods: Sequence[Method]) -> list[Sample | None]:
    """Each method's sample of a stored crop, or None. Methods that share a detector share one detection."""
    detectors = {method.detector.name: method.detector for method in methods}
    try:
        photo = decode(crop)
        faces = {name: _central_face(detector, photo) for name, detector in detectors.items()}
        return [sample_face(m, photo, face) if (face := faces[m.detector.name]) else None for m in methods]
    except UnusableImageError:  # one damaged crop must not stop everyone's retraining
        return [None] * len(methods)


def _central_face(detector: Detector, crop: Photo) -> Face | None:
    """The face that a crop was cut for. A neighbour in its margin never stands in for it."""
    middle = Box(crop.width // 2, crop.height // 2, 1, 1)
    return next((face for face in find_faces(detector, crop) if face.box.shared_area(middle)), None)


def identify(matcher: Matcher, photo: Photo, search: Search = Search.ALL) -> list[Sighting]:
    """A decision for every face, largest first. Only `Search.ALL` also tries the photo sideways."""
    detector = matcher.method.detector
    still = search is Search.ALL
    faces = find_faces(detector, photo, may_be_empty=True) if still else detector.detect(photo, search)
    if len(faces) > MAX_FACES:
        raise UnusableImageError(Problem.TOO_MANY_FACES)
    return sight(matcher, photo, faces)


def sight(matcher: Matcher, photo: Photo, faces: Sequence[Face]) -> list[Sighting]:
    qualities = {face: assess(photo, face) for face in faces}
    samples = sample_faces(matcher.method, photo, qualities)
    decisions = [
        matcher.decide([samples[face]]) if face in samples else Decision(Outcome.UNUSABLE) for face in faces
    ]
    return [
        Sighting(face, qualities[face].problem, samples.get(face), decision)
        for face, decision in zip(faces, one_face_per_name(decisions), strict=True)
    ]


def _sample(feature: Array, face: Face, quality: Quality) -> Sample:
    return Sample(feature, face.yaw, face.view, quality.score)
