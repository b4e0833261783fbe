"""Chromium against `facesite serve --lan`. It accepts the site's certificate and no other."""

from base64 import b64encode
from hashlib import sha256

import pytest
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from playwright.sync_api import expect

from core.serving.lan.addresses import own_name
from core.serving.lan.certificates import SERVER_FILE, Identity
from tests.browser import PHONE, TABLET, film, press
from tests.devices.kiosks.screen import Puppet, add_kiosk, expect_state, hold, pair
from tests.faces import head_pose, needs_shared


@pytest.mark.long
@needs_shared
def test_a_phone_enrolls_and_a_tablet_checks_them_in(new_site, open_browser, tmp_path):
    site = new_site().start("--lan", "--host", "127.0.0.1")
    key = Identity.read(site.data_dir / "lan" / SERVER_FILE).certificate.public_key()
    pin = b64encode(sha256(key.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)).digest())
    name = f"{own_name()}.local"  # unlike 127.0.0.1, it gets the camera only over HTTPS
    flags = [
        f"--ignore-certificate-errors-spki-list={pin.decode()}",
        f"--host-resolver-rules=MAP {name} 127.0.0.1",
    ]
    flags.append("--no-proxy-server")
    url = f"https://127.0.0.1:{site.port}"

    office = open_browser(flags=flags)
    site.set_up(office)
    office.goto(f"{url}/people/add")
    office.fill("[name=name]", "Zoë")
    press(office, "Save and enroll here")
    office.get_by_role("link", name="Cancel").click()
    press(office, "Make an enrollment link")
    link = office.locator(".secret").inner_text()
    assert link.startswith(url)

    pans = [*range(0, 76, 15), *range(60, -76, -15), *range(-60, 0, 15)]
    turn = film(tmp_path / "turn.mjpeg", [head_pose(1, 1, pan) for pan in pans], repeat=8)
    phone = open_browser(camera=turn, flags=flags, viewport=PHONE)
    phone.goto(link.replace("https://127.0.0.1", f"http://{name}"))
    assert phone.url.startswith(f"https://{name}:{site.port}/enroll/")
    press(phone, "I agree, start the camera")
    press(phone, "Use these")
    expect(phone.get_by_role("heading", name="You are enrolled, Zoë")).to_be_visible()
    phone.close()

    tablet = open_browser(flags=flags, viewport=TABLET)
    camera = Puppet(tablet)
    pair(tablet, f"https://{name}:{site.port}", add_kiosk(office, url))
    hold(tablet, "in")
    camera.turning_head(1)
    expect_state(tablet, "in", "Zoë")

    office.goto(f"{url}/timesheets/entries")
    expect(office.locator("tr", has_text="Front door")).to_contain_text("Zoë")
    assert all(cookie["secure"] for page in (office, tablet) for cookie in page.context.cookies())
    assert "Traceback" not in site.console
