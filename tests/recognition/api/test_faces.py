import jsonschema

from attendance.models import CheckIn
from core.api.schema import document
from enrollment.people.models import Person
from recognition.models import GalleryState, Recognition
from tests.core.api.calls import error_of, send_image
from tests.enrollment.api.test_captures import BLANK
from tests.faces import COLLINS, HOPPER


def as_documented(reply, component):
    schema = {"$ref": f"#/components/schemas/{component}", "components": document()["components"]}
    jsonschema.validate(reply.json(), schema)
    return reply.json()


def test_identify_names_the_enrolled_and_nobody_else(api, enroll):
    hopper = enroll("Grace Hopper", HOPPER)
    known, stranger, nobody = (
        as_documented(send_image(api, "identify", image), "Identification")
        for image in (HOPPER, COLLINS, BLANK)
    )
    [face] = known["faces"]
    assert face["person"] == {"id": hopper.pk, "name": "Grace Hopper"}
    assert face["candidates"] == [face["person"] | {"distance": face["distance"]}]
    assert face["distance"] < known["threshold"] < stranger["faces"][0]["distance"]
    assert (known["method"], len(face["box"])) == ("sface", 4)
    assert stranger["faces"][0]["person"] is None
    assert nobody["faces"] == []
    assert Recognition.objects.filter(person=hopper).count() == 1
    assert not CheckIn.objects.exists()


def test_verify_matches_only_the_person_asked_about(api, enroll):
    path = f"people/{enroll('Grace Hopper', HOPPER).pk}/verify"
    same = as_documented(send_image(api, path, HOPPER), "Verification")
    assert same["match"] and same["distance"] < same["threshold"]
    GalleryState.change(custom_threshold=-1)
    assert not send_image(api, path, COLLINS).json()["match"]
    enroll("Eileen Collins", COLLINS)
    other = send_image(api, path, COLLINS)
    assert not other.json()["match"] and "Collins" not in other.text
    assert error_of(send_image(api, path, BLANK)) == (400, "no_face")


def test_verify_needs_someone_who_is_enrolled(api):
    person = Person.objects.create(name="Grace Hopper")
    assert error_of(send_image(api, f"people/{person.pk}/verify", HOPPER)) == (409, "not_enrolled")


def test_identify_takes_the_image_itself_as_its_body(api, enroll):
    person = enroll("Grace Hopper", HOPPER)
    large = HOPPER.read_bytes() + bytes(3 * 2**20)
    for media_type in ("image/jpeg", "application/octet-stream"):
        reply = api.post("/api/v1/identify?stream=door", large, media_type)
        assert [face["person"]["id"] for face in reply.json()["faces"]] == [person.pk]
    assert person.recognitions.count() == 1
    assert api.post("/api/v1/identify", b"words", "image/png").json()["code"] == "not_an_image"
