"""The calls that list and change subjects and their examples."""

from math import ceil

from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from core.api.fields import StrictSerializer, WordsField, checked
from core.api.models import Scope
from core.api.paging import MAX_LIMIT
from core.web.errors import Refusal
from enrollment import captures
from enrollment.models import Capture
from enrollment.people.filters import visible_people
from integrations.compreface import examples, subjects
from integrations.compreface.calls import Call, ImageCall


class SubjectSerializer(StrictSerializer):
    subject = WordsField(max_length=200)


class ExampleParameters(serializers.Serializer):
    subject = WordsField(max_length=200, default="")
    det_prob_threshold = serializers.FloatField(min_value=0, max_value=1, default=0)
    page = serializers.IntegerField(min_value=0, max_value=2**31, default=0)
    size = serializers.IntegerField(min_value=1, max_value=2**31, default=20)


class Subjects(Call):
    scopes = {"GET": Scope.READ_PEOPLE, "POST": Scope.WRITE_PEOPLE, "DELETE": Scope.ERASE_PEOPLE}

    def get(self, request: Request) -> Response:
        names = visible_people(request).values_list("name", flat=True)
        return Response({"subjects": list(dict.fromkeys(names))})

    def post(self, request: Request) -> Response:
        person, new = subjects.find_or_add(checked(SubjectSerializer, request)["subject"], request.auth)
        if not new:
            raise Refusal("subject_exists", _("This subject already exists."))
        return Response({"subject": person.name}, status=201)

    def delete(self, request: Request) -> Response:
        return Response({"deleted": subjects.erase(visible_people(request), request.auth)})


class OneSubject(Call):
    scopes = {"PUT": Scope.WRITE_PEOPLE, "DELETE": Scope.ERASE_PEOPLE}

    def put(self, request: Request, subject: str) -> Response:
        name, person = checked(SubjectSerializer, request)["subject"], subjects.require(subject, request.auth)
        if name != person.name:
            examples.settle(subjects.rename(person, name, request.auth).captures.all())
        return Response({"updated": name != person.name})

    def delete(self, request: Request, subject: str) -> Response:
        person = subjects.require(subject, request.auth)
        subjects.erase(visible_people(request).filter(pk=person.pk), request.auth)
        return Response({"subject": person.name})


class Examples(ImageCall):
    scopes = {"GET": Scope.READ_PEOPLE, "POST": Scope.WRITE_PEOPLE, "DELETE": Scope.WRITE_PEOPLE}

    def get(self, request: Request) -> Response:
        asked, found = self.parameters(ExampleParameters), examples.visible_to(request.auth)
        if asked["subject"]:
            found = found.filter(person=subjects.find(asked["subject"], request.auth))
        page, size, total = asked["page"], asked["size"], found.count()
        shown = found.select_related("person")[page * size : (page + 1) * size]
        paging = {"page_number": page, "page_size": size, "total_pages": ceil(total / size)}
        return Response({"faces": [_describe(one) for one in shown], **paging, "total_elements": total})

    def post(self, request: Request) -> Response:
        asked = self.parameters(ExampleParameters)
        if not asked["subject"]:
            raise _subject_required()
        [file] = self.images("file")
        capture = examples.add(asked["subject"], file, asked["det_prob_threshold"], request.auth)
        return Response(_describe(capture), status=201)

    def delete(self, request: Request) -> Response:
        people = visible_people(request).filter(pk__in=Capture.objects.values("person"))
        if name := self.parameters(ExampleParameters)["subject"]:
            person = subjects.find(name, request.auth)
            people = people.filter(pk=person.pk) if person else people.none()
        elif "subject" in request.query_params:  # a client's empty variable must not remove every face
            raise _subject_required()
        return Response({"deleted": examples.remove_all(people, request.auth)})


class OneExample(Call):
    scopes = {"DELETE": Scope.WRITE_PEOPLE}

    def delete(self, request: Request, example: str) -> Response:
        captures.remove(capture := examples.require(example, request.auth), request.auth)
        return Response(_describe(capture))


class SomeExamples(Call):
    scopes = {"POST": Scope.WRITE_PEOPLE}

    def post(self, request: Request) -> Response:
        ids = serializers.ListField(child=serializers.CharField(), max_length=MAX_LIMIT)
        found = list(examples.with_ids(ids.run_validation(request.data), request.auth))
        for capture in found:
            captures.remove(capture, request.auth)
        return Response([_describe(capture) for capture in found])


def _describe(capture: Capture) -> dict[str, str]:
    return {"image_id": examples.image_id(capture.pk), "subject": capture.person.name}


def _subject_required() -> Refusal:
    return Refusal("subject_required", _("Give a name in the parameter “subject”."))
