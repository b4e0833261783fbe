import pytest
from playwright.sync_api import expect

from tests.browser import assert_accessible
from tests.faces import HOPPER
from tests.running import PASSWORD

NAME = '<img src=x onerror=fail()> "O\'Hara"'


@pytest.mark.long
def test_an_administrator_invites_withdraws_and_erases(site, open_browser):
    page = open_browser()

    def press(name):
        with page.expect_event("load"):
            page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).click()
        assert_accessible(page)

    def visit(url):
        page.goto(url if "://" in url else site.url + url)
        assert_accessible(page)

    visit(site.setup_link)
    site.set_up(page)
    person = site.enroll(NAME, HOPPER)
    for path in ("/settings/privacy", "/people/expiring", "/password", "/settings/accounts"):
        visit(path)
    page.get_by_label("Account name").fill("Deputy")
    page.get_by_label("Role", exact=True).select_option(label="Administrator")
    press("Make an invitation link")
    visit(page.inner_text(".secret"))
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)
    page.get_by_role("button", name="Save and log in").click()
    expect(page.get_by_role("link", name="deputy")).to_be_visible()

    page.goto(f"{site.url}/people/{person}")
    press("Make a withdrawal link")
    visit(page.inner_text(".secret"))
    expect(page.get_by_text(NAME)).to_be_visible()
    press("Withdraw and remove my face")
    assert site.names_in(HOPPER) == [None]

    visit(f"/people/{person}")
    press("Erase…")
    for export in ("Export everything", "Download their hours"):
        with page.expect_download() as download:
            page.get_by_role("link", name=export).click()
        assert download.value.path().read_bytes().startswith(b"PK")
    page.get_by_role("button", name="Erase for good").click()
    expect(page.get_by_text("The person is erased.")).to_be_visible()
    visit("/settings/audit")
    expect(page.get_by_role("row", name="deputy Erased a person")).to_contain_text(f"Former person {person}")
    press("Log out")
