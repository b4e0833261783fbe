"""From a photo to samples and decisions. The site and the experiments both go through here."""

from collections.abc import Sequence
from dataclasses import dataclass

from vision.crops import cut_crop
from vision.decisions import Decision, Matcher, Outcome, one_face_per_name
from vision.faces import Box, Detector, Face, Search
from vision.images import Photo, Pixels, decode
from vision.methods.base import Method, Sample
from vision.problems import Problem, UnusableImageError
from vision.quality import MIN_ENROLLED_SIZE, Quality, assess, main_face

MAX_FACES = 200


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
    return _sample(method, method.detector.align(photo, face), face, quality or assess(photo, face))


def enroll_photo(method: Method, photo: Photo) -> Enrolled:
    """The crop and sample of the photo's one face, or `UnusableImageError` with the reason."""
    face = main_face(method.detector.detect(photo))
    quality = assess(photo, face, MIN_ENROLLED_SIZE)
    if quality.problem:
        raise UnusableImageError(quality.problem)
    return Enrolled(cut_crop(photo, face), sample_face(method, photo, face, quality))


def samples_in(crop: bytes, methods: Sequence[Method]) -> list[Sample | None]:
    """A stored crop as each method sees it, or None. Detection is slow, so a shared detector looks once."""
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
    return next((face for face in detector.detect(crop) if face.box.shared_area(middle)), None)


def identify(matcher: Matcher, photo: Photo, search: Search = Search.ALL) -> list[Sighting]:
    """A decision for every face, largest first."""
    faces = matcher.method.detector.detect(photo, search)
    if len(faces) > MAX_FACES:
        raise UnusableImageError(Problem.TOO_MANY_FACES)
    return sight(matcher, photo, faces)


def sight(matcher: Matcher, photo: Photo, faces: Sequence[Face]) -> list[Sighting]:
    """Decide on these faces, stage by stage, since each extraction empties the processor's cache."""
    method = matcher.method
    qualities = {face: assess(photo, face) for face in faces}
    aligned = {face: method.detector.align(photo, face) for face in faces if not qualities[face].problem}
    samples = {face: _sample(method, pixels, face, qualities[face]) for face, pixels in aligned.items()}
    decisions = [
        matcher.decide([samples[face]]) if face in samples else Decision(Outcome.UNUSABLE) for face in faces
    ]
    return [
        Sighting(face, qualities[face].problem, samples.get(face), decision)
        for face, decision in zip(faces, one_face_per_name(decisions), strict=True)
    ]


def _sample(method: Method, aligned: Pixels, face: Face, quality: Quality) -> Sample:
    return Sample(method.extract(aligned), face.yaw, face.view, quality.score)
