"""From an empty site to a checked-in person, by the words on the screen alone: no address is typed."""

import gettext

import pytest
from playwright.sync_api import expect

from scripts.catalogs import LOCALE
from tests.browser import DESKTOP, PHONE, film
from tests.devices.kiosks.screen import Puppet, expect_state, hold
from tests.faces import head_pose, needs_shared
from tests.running import PASSWORD
from tests.test_end_to_end import SWEEP

pytestmark = [pytest.mark.long, needs_shared]

ROSTERS = {
    "en": 'Employee #,"Last name, First name",Department\n7,"Hopper, Grace",Navy\n8,"Collins, Eileen",Air\n',
    "es": "Nº de empleado;Nombre;Apellidos;Departamento\n7;Grace;Hopper;Marina\n8;Eileen;Collins;Aviación\n",
}


class Reader:
    """Finds things by their words in one language."""

    def __init__(self, page, language):
        self.page, self.language = page, language
        self.catalog = gettext.translation("django", LOCALE, [language], fallback=True)

    def words(self, english):
        words = self.catalog.gettext(english)
        assert (words == english) == (self.language == "en")
        return words

    def find(self, role, english):
        return self.page.get_by_role(role, name=self.words(english), exact=True)

    def press(self, english, role="button"):
        self.find(role, english).first.click()

    def field(self, english):
        return self.page.get_by_label(self.words(english))

    def from_the_menu(self, english):
        self.page.wait_for_load_state()
        if self.find("button", "Menu").is_visible():
            self.press("Menu")
        self.page.get_by_role("banner").get_by_role("link", name=self.words(english)).click()


@pytest.mark.parametrize(
    ("language", "size"), [("en", DESKTOP), ("es", PHONE)], ids=["en-desktop", "es-phone"]
)
def test_a_newcomer_gets_from_a_roster_to_a_check_in(site, open_browser, tmp_path, language, size):
    sweep = film(tmp_path / "sweep.mjpeg", [head_pose(3, 1, pan) for pan in SWEEP], repeat=8)
    page = open_browser(camera=sweep, viewport=size, locale=language)
    office = Reader(page, language)
    (roster := tmp_path / "staff.csv").write_text(ROSTERS[language], "cp1252")

    page.goto(site.setup_link)
    office.field("Account name").fill("admin")
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)
    office.press("Create the account")

    office.press("Import a roster", "link")
    office.field("Roster or zip").set_input_files(roster)
    office.press("Preview")
    expect(page.get_by_role("main")).to_contain_text("Hopper")
    office.field("How was their consent obtained?").fill("Signed forms")
    office.press("Import")
    office.press("Close the report")

    office.from_the_menu("Getting started")
    expect(page.locator(".ticked")).to_have_count(1)
    office.press("Choose a person", "link")
    page.get_by_role("link", name="Hopper").click()
    office.press("Enroll here", "link")
    office.press("I agree, start the camera")
    office.press("Use these")
    office.press("Open their page", "link")

    office.from_the_menu("Getting started")
    expect(page.locator(".ticked")).to_have_count(2)
    office.press("Add a kiosk", "link")
    office.field("Name").fill("Door")
    office.press("Add and pair a tablet")

    tablet = Reader(page.context.browser.new_page(viewport=size, locale=language), language)
    camera = Puppet(tablet.page)
    tablet.page.goto(page.locator("p code").last.inner_text())
    tablet.field("Pairing code").fill(page.locator("#code").inner_text())
    tablet.press("Start the kiosk")
    expect(tablet.page.locator("#stage")).to_be_visible()
    hold(tablet.page, "in")
    camera.turning_head(3)
    expect_state(tablet.page, "in", {"en": "Checked in at", "es": "Entrada registrada"}[language])
    tablet.page.close()

    office.from_the_menu("Today")
    expect(page.get_by_role("main").get_by_role("link", name="Hopper")).to_be_in_viewport()
    assert [entry["direction"] for entry in site.api("GET", "check-ins").json()["results"]] == ["in"]
