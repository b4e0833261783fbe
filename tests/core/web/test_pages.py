import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from core.jobs.queue import Priority
from core.models import Job, Site
from enrollment.tasks import process_capture, review_captures
from recognition.tasks import retrain
from tests.faces import PHOTOS

FIELDS = {"name": "Harbour Club", "time_zone": "Europe/Lisbon"}


def test_a_site_has_its_name_zone_and_a_transparent_logo(administrator, client):
    Image.new("RGBA", (2000, 500)).save(png := io.BytesIO(), "PNG")

    administrator.post("/settings", FIELDS | {"logo": SimpleUploadedFile("logo.png", png.getvalue())})

    logo = Image.open(io.BytesIO(client.get("/logo.png").content))
    assert (logo.size, logo.getpixel((0, 0))[3]) == ((480, 120), 0)
    assert "Harbour Club" in client.get("/login").text
    assert Site.load().zone.key == "Europe/Lisbon"


def test_a_logo_that_is_no_image_is_refused(administrator):
    page = administrator.post(
        "/settings", FIELDS | {"logo": SimpleUploadedFile("logo.svg", b"<svg onload=x>")}
    )

    assert "not an image" in page.text
    assert Site.load().name == "Facesite"


def test_the_time_zone_variable_wins(administrator, settings):
    settings.FIXED_TIME_ZONE = "Asia/Tokyo"

    administrator.post("/settings", FIELDS)

    assert Site.load().zone.key == "Asia/Tokyo"


@pytest.mark.parametrize(
    "photo", [*sorted(PHOTOS.glob("same/*")), *sorted(PHOTOS.glob("refused/*"))], ids=lambda path: path.name
)
def test_any_file_as_a_logo_is_taken_or_refused(administrator, photo):
    assert administrator.post("/settings", FIELDS | {"logo": photo.open("rb")}).status_code in (200, 302)


def test_failed_work_that_the_gallery_needs_cannot_be_dismissed(operator):
    for task in (retrain, review_captures, process_capture):
        Job.objects.create(task=task.name, priority=Priority.NORMAL, failed=True)

    operator.post("/settings/jobs", {"dismiss": ""})

    assert {job.task for job in Job.objects.all()} == {retrain.name, review_captures.name}


@pytest.mark.parametrize("exif", [b"Exif\0\0rubbish!", b"Exif\0\0II*\0\xff\xff\xff\x7f"])
def test_a_logo_with_broken_metadata_is_taken(administrator, exif):
    Image.new("RGBA", (200, 100)).save(file := io.BytesIO(), "PNG", exif=exif)

    administrator.post("/settings", FIELDS | {"logo": SimpleUploadedFile("logo.png", file.getvalue())})

    assert Site.load().logo


def test_a_logo_of_16_bits_keeps_its_shade(administrator):
    Image.new("I;16", (200, 100), 0x8000).save(file := io.BytesIO(), "PNG")

    administrator.post("/settings", FIELDS | {"logo": SimpleUploadedFile("logo.png", file.getvalue())})

    assert Image.open(io.BytesIO(Site.load().logo)).getpixel((0, 0))[0] == pytest.approx(128, abs=2)


@pytest.mark.parametrize(("kind", "alpha"), [("PNG", 128), ("JPEG", 255)])
def test_a_logo_keeps_its_colour_and_how_transparent_it_is(administrator, kind, alpha):
    mode = "RGB" if kind == "JPEG" else "RGBA"
    Image.new("RGBA", (2000, 500), (200, 100, 0, alpha)).convert(mode).save(file := io.BytesIO(), kind)

    administrator.post("/settings", FIELDS | {"logo": SimpleUploadedFile("logo", file.getvalue())})

    pixel = Image.open(io.BytesIO(Site.load().logo)).getpixel((9, 9))
    assert pixel == pytest.approx((200, 100, 0, alpha), abs=3)
