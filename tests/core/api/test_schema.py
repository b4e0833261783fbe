import subprocess
import sys

import pytest
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema

from core.api.schema import document
from tests.browser import assert_accessible
from tests.faces import HOPPER

# A schema cannot say "an image", "a video" or "the right PIN", so here a fitting request may get a 400.
CONFIGURATION = """
[[operations]]
include-operation-id = [
    "add_capture", "identify", "verify", "send_frame", "check_presence", "check_in_by_pin",
    "send_queued_visit", "send_video",
]
checks.positive_data_acceptance.expected-statuses = ["2xx", "400", "401", "403", "404", "409", "429"]

# Its 404 is for the person in the body, and not for the group that was just made.
[[operations]]
include-operation-id = "add_member"
checks.ensure_resource_availability.enabled = false
"""


def test_the_document_is_valid_and_describes_every_call(db):
    found = document.__wrapped__()
    validate_schema(found)
    assert not GENERATOR_STATS
    for path, operations in found["paths"].items():
        assert all(operation["summary"] and operation["security"] for operation in operations.values()), path


@pytest.mark.long
@pytest.mark.parametrize("caller", ["key", "kiosk"])
def test_schemathesis_finds_nothing(site, tmp_path, caller):
    site.enroll("Grace Hopper", HOPPER)
    (tmp_path / "openapi.json").write_bytes(site.api("GET", "openapi.json").content)
    (tmp_path / "schemathesis.toml").write_text(CONFIGURATION)
    secret = site.command("create_api_key" if caller == "key" else "create_kiosk", "fuzzing").stdout.strip()
    options = {
        "--url": site.url,
        "--header": f"Authorization: Bearer {secret}",
        "--exclude-path-regex" if caller == "key" else "--include-path-regex": "/kiosk/",
        "--seed": 1,
        "--max-examples": 10,
        "--generation-database": "none",
    }
    command = [sys.executable, "-m", "schemathesis.cli", "run", "openapi.json"]
    command += [f"{name}={value}" for name, value in options.items()]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Traceback" not in site.console


@pytest.mark.long
def test_a_new_key_can_be_tried_on_the_documentation_page(site, open_browser):
    page = open_browser()
    hosts = set()
    page.on("request", lambda request: hosts.add(request.url.partition("://")[2].partition("/")[0]))
    site.set_up(page)
    page.goto(f"{site.url}/settings/keys")
    page.get_by_label("Name").fill("Payroll")
    page.get_by_label("Read people and groups").check()
    page.get_by_role("button", name="Make the key").click()
    secret = page.locator(".secret").inner_text()
    assert_accessible(page)

    page.get_by_role("link", name="API documentation").click()
    page.get_by_role("button", name="Authorize", exact=True).click()
    page.locator(".auth-container input").first.fill(secret)
    page.get_by_role("button", name="Apply credentials").first.click()
    page.get_by_role("button", name="Close").first.click()
    page.get_by_text("List people", exact=True).click()
    page.get_by_role("button", name="Execute").click()
    assert page.locator(".live-responses-table .response .response-col_status").inner_text() == "200"
    assert_accessible(page)
    assert hosts <= {f"127.0.0.1:{site.port}", ""}
