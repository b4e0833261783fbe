import numpy as np

from core.jobs.runner import run_pending
from tests.core.api.calls import add_person, error_of, listed, send_image
from tests.faces import HOPPER
from vision.images import encode_jpeg

BLANK = encode_jpeg(np.full((200, 200, 3), 128, np.uint8))


def test_each_upload_is_its_own_capture_and_goes_live_by_itself(api):
    path = f"people/{add_person(api).json()['id']}"
    replies = [send_image(api, f"{path}/captures", image) for image in (HOPPER, BLANK, HOPPER)]
    assert [(reply.status_code, reply.json()["status"]) for reply in replies] == [(202, "pending")] * 3
    run_pending()
    person = api.get(f"/api/v1/{path}").json()
    assert person["status"] == "enrolled"
    assert [(c["status"], c["reason"], c["yaw"] is None) for c in person["captures"]] == [
        ("accepted", None, False),
        ("rejected", "No face was found.", True),
        ("accepted", None, False),
    ]
    assert listed(api, f"{path}/captures", status="rejected") == [replies[1].json()["id"]]


def test_what_is_no_image_is_refused(api):
    path = f"people/{add_person(api).json()['id']}/captures"
    assert error_of(send_image(api, path, b"words")) == (400, "not_an_image")
    assert error_of(api.post(f"/api/v1/{path}", {"photo": "x"})) == (400, "image_required")
    assert listed(api, path) == []


def test_a_capture_is_removed_only_through_its_own_person(api, enroll):
    person, other = enroll("Grace Hopper", HOPPER), add_person(api, "Eileen Collins").json()["id"]
    capture = person.captures.get().pk
    assert api.delete(f"/api/v1/people/{other}/captures/{capture}").status_code == 404
    assert api.delete(f"/api/v1/people/{person.pk}/captures/{capture}").status_code == 204
    run_pending()
    assert send_image(api, "identify", HOPPER).json()["faces"][0]["person"] is None
