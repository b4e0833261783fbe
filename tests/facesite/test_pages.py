import io

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from facesite.models import Site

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
