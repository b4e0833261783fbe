import json

import pytest
from playwright.sync_api import expect

from tests.browser import assert_accessible
from tests.enrollment.api.test_captures import BLANK
from tests.enrollment.importing.sources import folder
from tests.faces import HOPPER
from tests.integrations.webhooks.receiver import receiver  # noqa: F401
from tests.running import wait_for


@pytest.mark.long
def test_a_folder_is_imported_a_webhook_hears_of_it_and_links_are_printed(
    site,
    open_browser,
    tmp_path,
    receiver,  # noqa: F811
):
    page = open_browser()
    site.set_up(page)
    page.goto(f"{site.url}/settings/webhooks")
    assert_accessible(page)
    page.get_by_label("Address").fill(receiver.url)
    page.get_by_role("button", name="Add").click()
    page.get_by_role("button", name="Send a test").click()
    expect(page.get_by_text("Delivered")).to_be_visible()
    assert_accessible(page)

    files = {
        "Gra\u0302ce Hopper/1.jpg": HOPPER,
        "Eileen Collins.jpg": BLANK,
        "notes.txt": b"a",
        "Thumbs.db": b"",
    }
    page.goto(f"{site.url}/people/import")
    assert_accessible(page)
    page.get_by_label("Folder", exact=True).set_input_files(folder(tmp_path / "club", files))
    page.get_by_role("button", name="Preview the folder").click()
    page.get_by_label("How was their consent obtained?").fill("on paper")
    expect(page.locator("tbody tr")).to_have_count(3)
    assert_accessible(page)
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("No face was found.")).to_be_visible()
    assert site.names_in(HOPPER) == ["Grâce Hopper"]
    wait_for(lambda: len(receiver.received) == 2, what="the webhook")
    assert json.loads(receiver.received[1][2])["data"]["person"]["name"] == "Grâce Hopper"

    page.get_by_role("link", name="Enrollment links").click()
    assert_accessible(page)
    page.get_by_role("button", name="Make cards to print").click()
    expect(page.locator(".invitations h2")).to_have_text("Eileen Collins")
    assert_accessible(page)
