"""One photo as people really save it, and files that must be refused, by every route."""

import io
import json
import shutil
from contextlib import suppress

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from PIL import ExifTags, Image

from core.jobs.runner import run_pending
from enrollment import captures
from enrollment.models import Capture
from recognition.models import Recognition
from tests.faces import HOPPER, PHOTOS, head_pose, needs_shared
from tests.privacy.test_scrubbing import identify

CAUSES = {
    "400-megapixels.png": "megapixels",
    "cut-off.jpg": "cut off",
    "empty.jpg": "empty",
    "text.jpg": "not an image",
    "no-face.jpg": "No face",
    "two-faces.jpg": "more than one face",
}
FACES = {"no-face.jpg": 0, "two-faces.jpg": 2}


def upload(path):
    return {"image": SimpleUploadedFile(path.name, path.read_bytes())}


@pytest.fixture
def identify_by(api, operator):
    def command(path):
        with suppress(CommandError):
            call_command("identify", path, "--json", stdout=(out := io.StringIO()))
        return json.loads(out.getvalue())[0]

    return {
        "API": lambda path: api.post("/api/v1/identify", upload(path)).json(),
        "page": lambda path: operator.post(
            "/recognise", upload(path), headers={"Accept": "application/json"}
        ).json(),
        "command": command,
    }


@needs_shared
def test_every_saving_of_a_photo_gives_its_identity(enroll, identify_by):
    person = enroll("One", PHOTOS / "reference.jpg")
    enroll("Two", head_pose(2, 1))
    files = sorted((PHOTOS / "same").iterdir())
    assert len(files) > 10

    for path in files:
        for route, ask in identify_by.items():
            assert [face["person"]["id"] for face in ask(path)["faces"]] == [person.pk], (route, path.name)


@needs_shared
def test_every_saving_of_a_photo_can_be_enrolled(enroll, api):
    person = enroll("One", PHOTOS / "reference.jpg")

    for path in (PHOTOS / "same").iterdir():
        assert api.post(f"/api/v1/people/{person.pk}/captures", upload(path)).status_code == 202
    run_pending()

    assert {(capture.live, capture.problem) for capture in Capture.objects.all()} == {(True, "")}


@needs_shared
@pytest.mark.parametrize("name", CAUSES)
def test_a_refused_file_is_told_its_cause(name, api, operator, identify_by, tmp_path):
    path, cause = PHOTOS / "refused" / name, CAUSES[name]
    pk = api.post("/api/v1/people", {"name": "One", "consent": "on paper"}).json()["id"]
    (tmp_path / "Two").mkdir()
    shutil.copy(path, tmp_path / "Two")

    by_api = api.post(f"/api/v1/people/{pk}/captures", upload(path))
    by_page = operator.post(f"/people/{pk}/enroll/captures", upload(path))
    with suppress(CommandError):
        call_command("import_people", tmp_path, consent="on paper", stdout=(out := io.StringIO()), stderr=out)
    run_pending()

    assert cause in out.getvalue()
    if name in FACES:
        assert cause in api.get(f"/api/v1/people/{pk}").json()["captures"][0]["reason"]
        assert cause in operator.get(by_page.json()["url"]).text
        assert [len(ask(path)["faces"]) for ask in identify_by.values()] == [FACES[name]] * 3
    else:
        assert (by_api.status_code, by_page.status_code) == (400, 400)
        assert cause in by_api.json()["detail"] and cause in by_page.text
        assert all(cause in ask(path)["detail"] for ask in identify_by.values())
    assert not Capture.objects.filter(crop__isnull=False).exists()


def test_metadata_is_never_stored(enroll, tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Artist] = "private remark"
    Image.open(HOPPER).save(
        path := tmp_path / "photo.jpg", exif=exif, comment="private remark", xmp=b"private remark"
    )
    assert path.read_bytes().count(b"private remark") == 3

    person = enroll("Grace Hopper", path)
    identify(path)

    stored = [
        captures.Upload.of(path.read_bytes()).jpeg,
        person.captures.get().crop,
        Recognition.objects.get().crop,
    ]
    assert not any(b"private" in bytes(jpeg) for jpeg in stored)
    assert person.captures.get().upload is None
