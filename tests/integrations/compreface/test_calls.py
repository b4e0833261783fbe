import io
import json
from base64 import b64encode
from functools import cache

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps

from attendance import check_ins
from core.accounts.models import AuditEntry
from core.api.models import ApiKey, Scope
from enrollment import erasure
from enrollment.people.models import Person
from integrations.compreface.scores import similarity
from recognition.gallery import live_matcher
from tests.doors.test_bad_input import AWKWARD, MEDIA_TYPES, RAW_BODIES
from tests.faces import COLLINS, HOPPER, head_pose, needs_shared
from tests.groups import group_of, limited_key

JSON = "application/json"
ROOT = "/api/v1/recognition"


@cache
def collage(*photos):
    """Side by side, each smaller than the last. With none, an empty wall."""
    sheet = Image.new("RGB", (900, 500), "gray")
    for place, photo in enumerate(photos):
        side = 500 - 150 * place
        sheet.paste(ImageOps.pad(Image.open(photo).convert("RGB"), (side, side)), (500 * place, 0))
    sheet.save(file := io.BytesIO(), "JPEG", quality=92)
    return file.getvalue()


def content(photo):
    return photo if isinstance(photo, bytes) else photo.read_bytes()


def upload(client, path, **photos):
    return client.post(
        path, {name: SimpleUploadedFile("a.jpg", content(one)) for name, one in photos.items()}
    )


def add(client, subject, photo):
    return upload(client, f"{ROOT}/faces?subject={subject}", file=photo)


def predictions(client, photo, query=""):
    faces = upload(client, f"{ROOT}/recognize?{query}", file=photo).json()["result"]
    return [[(one["subject"], band(one["similarity"])) for one in face["subjects"]] for face in faces]


def band(score):
    return "named" if 0.9 <= score <= 1 else "unnamed" if 0 <= score < 0.4 else score


def error(reply):
    assert reply.json().keys() == {"message", "code"}
    return reply.status_code, reply.json()["code"]


@pytest.fixture
def key(db):
    return Client(headers={"x-api-key": ApiKey.make("door", Scope.values, "a test")})


def test_an_example_is_recognised_at_once_with_consent_history_and_audit(key):
    assert [add(key, *one).status_code for one in (("Grace", HOPPER), ("Eileen", COLLINS))] == [201, 201]
    both, nearest = collage(HOPPER, COLLINS), [[("Grace", "named")], [("Eileen", "named")]]
    assert predictions(key, both, "face_plugins=undefined&det_prob_threshold=0.8") == nearest
    for count in (2, 9, -1):
        found = predictions(key, both, f"limit=1&prediction_count={count}")
        assert found == [[("Grace", "named"), ("Eileen", "unnamed")]]
    for count in (0, -2):
        assert error(upload(key, f"{ROOT}/recognize?prediction_count={count}", file=both)) == (400, 12)
    assert error(upload(key, f"{ROOT}/recognize?det_prob_threshold=1", file=both)) == (400, 28)
    grace = Person.objects.get(name="Grace")
    assert "key door" in grace.consents.get().wording
    assert set(grace.recognitions.values_list("source_name", flat=True)) == {"key door"}
    assert AuditEntry.objects.filter(actor="key door", person_id=grace.pk).count() == 2


def test_base64_plugins_and_status(key):
    large = b64encode(HOPPER.read_bytes() + bytes(4 * 2**20)).decode()
    example = key.post(f"{ROOT}/faces?subject=Grace", {"file": large}, JSON).json()["image_id"]
    query = "face_plugins=age,gender,mask,calculator,landmarks&status=true"
    body = dict.fromkeys(
        ("file", "target_image"), f"data:image/jpeg;base64,{b64encode(content(HOPPER)).decode()}"
    )
    for path, more in (
        (f"{ROOT}/recognize", {"subjects"}),
        (f"{ROOT}/faces/{example}/verify", {"subject", "similarity"}),
        ("/api/v1/detection/detect", set()),
    ):
        reply = key.post(f"{path}?{query}", body, JSON).json()
        [face], box = reply["result"], reply["result"][0]["box"]
        assert face.keys() == {"box", "landmarks", "execution_time", *more}
        assert all(
            box["x_min"] < x < box["x_max"] and box["y_min"] < y < box["y_max"] for x, y in face["landmarks"]
        )
        assert reply["plugins_versions"]["calculator"] == "sface"
    [compared] = key.post("/api/v1/verification/verify", body | {"source_image": large}, JSON).json()[
        "result"
    ]
    assert [band(face["similarity"]) for face in compared["face_matches"]] == ["named"]


def test_a_bad_example_gets_its_error_and_leaves_no_subject(key):
    for photo, number in ((collage(), 28), (collage(COLLINS, HOPPER), 31), (b"words", 21), (b"", 21)):
        assert error(add(key, "Grace", photo)) == (400, number)
    assert error(add(key, "", HOPPER)) == (400, 33)
    assert error(upload(key, f"{ROOT}/faces?subject=Grace", image=HOPPER)) == (400, 34)
    assert error(key.post(f"{ROOT}/faces?subject=Grace", {"file": "a"}, JSON)) == (400, 26)
    assert not Person.objects.exists()


def test_duplicates_strays_and_withdrawals_are_errors_that_say_so(key):
    add(key, "Grace", HOPPER)
    for subject, photo, words in (("Twin", HOPPER, "duplicate"), ("grace", COLLINS, "does not match")):
        assert error(reply := add(key, subject, photo)) == (400, 0)
        assert words in reply.json()["message"]
    assert predictions(key, collage(HOPPER, COLLINS)) == [[("Grace", "named")], [("Grace", "unnamed")]]
    erasure.withdraw(Person.objects.get(name="Grace"), "a test")
    assert "withdrawn" in add(key, "Grace", HOPPER).json()["message"]


def test_renaming_merges_one_face_and_never_two(key):
    def rename(old, new):
        return key.put(f"{ROOT}/subjects/{old}", {"subject": new}, JSON)

    for subject, photo in (("Grace", HOPPER), ("Twin", HOPPER), ("Eileen", COLLINS)):
        add(key, subject, photo)
    assert key.post(f"{ROOT}/subjects", {"subject": "A/B é"}, JSON).status_code == 201
    assert error(key.post(f"{ROOT}/subjects", {"subject": "a/b É"}, JSON)) == (400, 43)
    assert error(rename("Nobody", "Grace")) == (404, 42)
    assert "different faces" in rename("Eileen", "Grace").json()["message"]
    for old, new in (("Twin", "Grace"), ("Grace", "A/B é"), ("A/B é", "Amazing")):
        assert rename(old, new).json() == {"updated": True}
    assert key.get(f"{ROOT}/subjects/").json() == {"subjects": ["Amazing", "Eileen"]}
    assert predictions(key, HOPPER) == [[("Amazing", "named")]]
    assert key.get(f"{ROOT}/faces?subject=amazing").json()["total_elements"] == 2


@needs_shared
def test_examples_are_paged_and_removed(key):
    added = [add(key, "One", head_pose(1, 1, pan)).json() for pan in (0, 15, -15, 30)]
    paging = {"page_number": 1, "page_size": 3, "total_pages": 2, "total_elements": 4}
    assert key.get(f"{ROOT}/faces?page=1&size=3").json() == {"faces": added[3:], **paging}
    assert key.get(f"{ROOT}/faces?subject=Two").json()["faces"] == []
    ids = [one["image_id"] for one in added]
    assert key.delete(f"{ROOT}/faces/{ids[0]}").json() == added[0]
    for unknown in (ids[0], f"f{ids[1][1:]}", "1"):
        assert error(key.delete(f"{ROOT}/faces/{unknown}")) == (404, 44)
    assert key.post(f"{ROOT}/faces/delete", json.dumps(ids[:2]), JSON).json() == [added[1]]
    assert error(key.delete(f"{ROOT}/faces?subject=")) == (400, 33)
    assert [key.delete(f"{ROOT}/faces{query}").json()["deleted"] for query in ("?subject=Two", "")] == [0, 2]
    assert predictions(key, head_pose(1, 1)) == [[]]


def test_no_call_takes_the_wrong_namesake_or_clears_attendance(key):
    for name in ("Sam", "Sam", "Tam", "Uma"):
        check_ins.add(Person.objects.create(name=name), "in", timezone.now(), "a test", "a test")
    assert "two people" in key.put(f"{ROOT}/subjects/Tam", {"subject": "Uma"}, JSON).json()["message"]
    assert "Several people" in key.delete(f"{ROOT}/subjects/Sam").json()["message"]
    for path in ("subjects", "subjects/Tam"):
        assert "check-ins" in key.delete(f"{ROOT}/{path}").json()["message"]
    assert Person.objects.count() == 4


def test_a_limited_key_keeps_to_its_groups(key):
    add(key, "Grace", HOPPER)
    limited = limited_key(group := group_of("5a"))
    add(limited, "Eileen", COLLINS)
    assert Person.objects.get(name="Eileen").groups == [group]
    assert predictions(limited, collage(HOPPER, COLLINS), "prediction_count=9") == [[], [("Eileen", "named")]]
    assert limited.delete(f"{ROOT}/subjects").json() == {"deleted": 1}
    assert Person.objects.get().name == "Grace"


def test_the_sites_own_refusals_have_comprefaces_shape(key, settings):
    assert error(Client().get(f"{ROOT}/subjects")) == (400, 20)
    assert error(Client(headers={"x-api-key": "made up"}).get(f"{ROOT}/subjects")) == (404, 10)
    assert error(key.post(f"{ROOT}/recognize", b" " * (16 * 2**20 + 1), JSON)) == (413, 0)
    assert "stored face" in key.get(f"{ROOT}/faces/1/img").json()["message"]
    assert "embedding" in key.post(f"{ROOT}/embeddings/faces/1/verify").json()["message"]
    settings.RATE_LIMIT = 1
    replies = [key.get(f"{ROOT}/subjects") for _ in range(3)]  # a minute may end between two
    assert (429, 0) in [error(reply) for reply in replies if reply.status_code != 200]


def test_bad_bodies_and_parameters_get_clear_answers(key):
    paths = [f"{ROOT}/{path}" for path in ("subjects", "faces?subject=a", "faces/delete", "recognize")]
    for path in paths:
        for body in RAW_BODIES:
            for media_type in MEDIA_TYPES[::3] + MEDIA_TYPES[-1:]:
                reply = key.generic("POST", path, body, media_type)
                assert reply.status_code == 200 or error(reply)[0] < 500
    for value in AWKWARD:
        for name in ("subject", "page", "size"):
            assert key.get(f"{ROOT}/faces", {name: value}).status_code in (200, 400)
        for name in ("limit", "prediction_count", "det_prob_threshold", "status"):
            assert error(key.post(f"{ROOT}/recognize", {name: value}))[0] == 400


def test_similarity_keeps_its_bands_and_the_order_of_distances(db):
    matcher = live_matcher()

    @given(st.floats(0, 1e5), st.floats(0, 1e5), st.booleans())
    def check(distance, further, named):
        near, far = (similarity(matcher, one, named) for one in (distance, distance + further))
        assert near >= far
        assert band(near) == band(far) == ("named" if named else "unnamed")

    check()
