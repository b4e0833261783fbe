"""The calls that look at an image: recognition, detection and the two verifications."""

import time
from dataclasses import replace
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from core.accounts.access import public
from core.api.models import Scope
from core.methods import chosen_method
from core.web.errors import Refusal
from core.web.limits import image_slot
from enrollment.people import changes
from enrollment.people.filters import visible_people
from integrations.compreface import examples
from integrations.compreface.calls import ImageCall
from integrations.compreface.scores import probability, similarity
from recognition.history import Origin
from recognition.identification import Look, look
from recognition.limits import as_seen_by
from recognition.models import Recognition
from recognition.verification import compare
from vision.decisions import CANDIDATES
from vision.faces import Face
from vision.images import decode
from vision.methods.base import Method
from vision.pipeline import Sighting
from vision.problems import Problem, UnusableImageError
from vision.upright import find_faces

MAX_PREDICTIONS = 100


class Parameters(serializers.Serializer):
    limit = serializers.IntegerField(min_value=0, default=0)
    prediction_count = serializers.IntegerField(default=1)
    det_prob_threshold = serializers.FloatField(min_value=0, max_value=1, default=0)
    face_plugins = serializers.CharField(default="", allow_blank=True)
    status = serializers.BooleanField(default=False)

    def validate_prediction_count(self, count: int) -> int:
        if count == 0 or count < -1:
            detail = _("Ask for at least 1, or for -1 to get the most.")
            raise Refusal("prediction_count", f"prediction_count: {detail}")
        return MAX_PREDICTIONS if count == -1 else min(count, MAX_PREDICTIONS)


class FaceCall(ImageCall):
    scopes = {"POST": Scope.IDENTIFY}

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.asked, self.began = self.parameters(Parameters), time.perf_counter()

    def look(self, for_kiosk: bool = False) -> Look:
        origin = Origin(Recognition.Source.API, str(self.request.auth))
        return look(self.images("file")[0], origin, for_kiosk=for_kiosk)

    def wanted(self, faces: list[Face]) -> list[Face]:
        """The faces within the call's threshold and limit, largest first. To CompreFace, none is an error."""
        likely = [face for face in faces if probability(face) >= self.asked["det_prob_threshold"]]
        if not likely:
            raise UnusableImageError(Problem.NO_FACE)
        return likely[: self.asked["limit"] or None]

    def wanted_sightings(self, sightings: list[Sighting]) -> list[Sighting]:
        faces = self.wanted([sighting.face for sighting in sightings])
        return [sighting for sighting in sightings if sighting.face in faces]

    def describe(self, face: Face, **more: Any) -> dict[str, Any]:
        x, y, width, height = face.box
        corners = {"x_min": x, "y_min": y, "x_max": x + width, "y_max": y + height}
        plugins = self.asked["face_plugins"].replace(" ", "").split(",")
        if "landmarks" in plugins and face.landmarks is not None:
            more["landmarks"] = face.landmarks.round().astype(int).tolist()
        if self.asked["status"]:
            more["execution_time"] = {"detector": round(1000 * (time.perf_counter() - self.began), 1)}
        return {"box": {"probability": probability(face), **corners}, **more}

    def versions(self, method: Method) -> dict[str, Any]:
        versions = {"detector": method.detector.name, "calculator": method.name}
        return {"plugins_versions": versions} if self.asked["status"] else {}


class Recognize(FaceCall):
    def post(self, request: Request) -> Response:
        seen = self.look()
        result = [
            self.describe(sighting.face, subjects=self._subjects(seen, sighting))
            for sighting in self.wanted_sightings(seen.sightings)
        ]
        return Response({"result": result, **self.versions(seen.matcher.method)})

    def _subjects(self, seen: Look, sighting: Sighting) -> list[dict[str, Any]]:
        count, decision, names = self.asked["prediction_count"], sighting.decision, seen.names
        if count > CANDIDATES and sighting.sample:
            decision = replace(decision, candidates=seen.matcher.nearest([sighting.sample], count))
            enrolled = visible_people(self.request).recognisable()
            names = enrolled.names([one.person for one in decision.candidates])
        decision = as_seen_by(self.request.auth, decision)
        return [
            {
                "subject": names[one.person],
                "similarity": similarity(seen.matcher, one.distance, one.person == decision.person),
            }
            for one in decision.candidates
            if one.person in names
        ][:count]


class VerifyExample(FaceCall):
    """Like our own `verify`: it uses all captures of the example's person, and fails for a look-alike."""

    def post(self, request: Request, example: str) -> Response:
        changes.require_active(person := examples.require(example, request.auth).person)
        matcher, _photo, sightings, names = self.look(for_kiosk=True)
        result = []
        for sighting in self.wanted_sightings(sightings):
            distance = matcher.distance_to(person.pk, [sighting.sample] if sighting.sample else [])
            score = similarity(
                matcher, distance, sighting.decision.person == person.pk and person.pk in names
            )
            result.append(self.describe(sighting.face, subject=person.name, similarity=score))
        return Response({"result": result, **self.versions(matcher.method)})


class Detect(FaceCall):
    def post(self, request: Request) -> Response:
        [file], method = self.images("file"), chosen_method()
        with image_slot():
            faces = find_faces(method.detector, decode(file))
        return Response(
            {"result": [self.describe(face) for face in self.wanted(faces)], **self.versions(method)}
        )


class Compare(FaceCall):
    def post(self, request: Request) -> Response:
        matcher, source, sightings = compare(*self.images("source_image", "target_image"))
        matches = [
            self.describe(
                one.face, similarity=similarity(matcher, one.decision.distance, bool(one.decision.person))
            )
            for one in self.wanted_sightings(sightings)
        ]
        faces = {"source_image_face": self.describe(*self.wanted([source])), "face_matches": matches}
        return Response({"result": [faces | self.versions(matcher.method)]})


@csrf_exempt
@public
def withheld(request: HttpRequest, **path: str) -> HttpResponse:
    detail = _("Facesite's API never returns a stored face, and neither returns nor takes an embedding.")
    raise Refusal("permission_denied", detail, 403)
