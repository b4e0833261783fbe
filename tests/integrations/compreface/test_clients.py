"""Real clients against a real server."""

from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from compreface import CompreFace
from urllib3 import encode_multipart_formdata

from tests.faces import COLLINS, HOPPER
from tests.integrations.compreface.test_calls import band, collage

pytestmark = pytest.mark.long


def test_the_python_sdk_and_double_take(site, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    key = site.command("create_api_key", "client").stdout.strip()
    use_the_sdk(CompreFace("http://127.0.0.1", str(site.port)), key)
    act_as_double_take(f"{site.url}/api/v1/recognition", key)
    assert "Traceback" not in site.console


def use_the_sdk(server, key):
    recognition, grace, eileen = server.init_face_recognition(key), str(HOPPER), str(COLLINS)
    subjects, faces = recognition.get_subjects(), recognition.get_face_collection()
    assert subjects.add("Grace") == {"subject": "Grace"}
    example = faces.add(grace, "Grace", {"det_prob_threshold": 0.8})
    assert subjects.update("Grace", "Grace Hopper") == {"updated": True}
    assert subjects.list() == {"subjects": ["Grace Hopper"]}
    assert faces.list()["faces"] == [example | {"subject": "Grace Hopper"}]

    options = {"limit": 0, "det_prob_threshold": 0.8, "face_plugins": "age,gender", "status": True}
    for photo, expected in ((grace, "named"), (eileen, "unnamed")):
        [face] = recognition.recognize(photo, options | {"prediction_count": 1})["result"]
        [verified] = faces.verify(photo, example["image_id"], options)["result"]
        [compared] = server.init_face_verification(key).verify(grace, photo, options)["result"]
        for found in (*face["subjects"], verified, *compared["face_matches"]):
            assert band(found["similarity"]) == expected
    assert len(server.init_face_detection(key).detect(collage(HOPPER, COLLINS), options)["result"]) == 2

    assert faces.delete(example["image_id"])["subject"] == "Grace Hopper"
    faces.add(eileen, "Eileen")
    assert faces.delete_all("Eileen") == {"deleted": 1}
    assert subjects.delete("Eileen") == {"subject": "Eileen"}
    assert subjects.delete_all() == {"deleted": 1}


def act_as_double_take(url, key):
    """The three requests of its detector: train, recognize and remove."""

    def send(method, path, photo=None, **query):
        headers, chunks = {"x-api-key": key}, None
        if photo:  # it streams the file, so the request has no Content-Length
            body, headers["Content-Type"] = encode_multipart_formdata(
                {"file": ("a.jpg", photo, "image/jpeg")}
            )
            chunks = iter([body])
        return requests.request(
            method, f"{url}/{path}", params=query, data=chunks, headers=headers, timeout=60
        )

    def recognize(photo):
        return send("POST", "recognize?face_plugins=undefined", photo, det_prob_threshold=0.8).json()

    with ThreadPoolExecutor(4) as pool:
        trained = pool.map(lambda _: send("POST", "faces", HOPPER.read_bytes(), subject="grace"), range(4))
    assert [reply.status_code for reply in trained] == [201] * 4
    assert send("GET", "subjects").json() == {"subjects": ["grace"]}
    found = [face["subjects"][0] for face in recognize(collage(HOPPER, COLLINS))["result"]]
    assert [(one["subject"], band(one["similarity"])) for one in found] == [
        ("grace", "named"),
        ("grace", "unnamed"),
    ]
    assert recognize(collage())["code"] == 28
    assert send("DELETE", "faces", subject="grace").json() == {"deleted": 4}
    assert recognize(HOPPER.read_bytes())["result"][0]["subjects"] == []
