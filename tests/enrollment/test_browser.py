"""Enrolling again, and what an operator decides about it, in a real browser."""

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser import assert_accessible, film, press
from tests.faces import COLLINS, HOPPER, head_pose, needs_shared

pytestmark = pytest.mark.long


def open_office(site, open_browser, **options):
    """A logged-in page that agrees to every question, and the questions."""
    page, questions = open_browser(**options), []
    page.on("dialog", lambda dialog: (questions.append(dialog.message), dialog.accept()))
    site.set_up(page)
    return page, questions


@needs_shared
def test_strays_are_shown_by_name_and_an_operator_decides(site, open_browser):
    person = site.enroll("Six", head_pose(6, 1))
    page, questions = open_office(site, open_browser)
    photos = [head_pose(who, 2) for who in (7, 8, 6)]
    page.goto(f"{site.url}/people/{person}/enroll")
    press(page, "I agree, upload photos instead")
    expect(page.get_by_text("None is removed")).to_be_visible()
    page.set_input_files("#photos", photos)
    press(page, "Use these photos")
    expect(page.locator(".rejections li:has(img) b")).to_have_text([f"{photo.name}:" for photo in photos[:2]])
    assert page.locator(".rejections img").first.evaluate("(i) => i.decode().then(() => i.naturalWidth)")
    assert_accessible(page)

    page.goto(f"{site.url}/people")
    page.get_by_role("link", name="Needs attention").click()
    page.get_by_role("link", name="Check them").click()
    page.get_by_role("link", name="Six").click()
    assert_accessible(page)
    press(page, "Add the ticked photos")
    expect(page.get_by_text("Tick the photos that show this person")).to_be_visible()
    page.get_by_label(photos[0].name).check()
    press(page, "Replace their face")
    expect(page.locator("#captures summary")).to_have_text("1 capture")
    assert "The 2 captures that are in use will be deleted" in questions[0]
    assert [site.names_in(photo) for photo in photos] == [["Six"], [None], [None]]


@needs_shared
def test_missing_poses_are_filled_and_a_new_turn_says_what_it_replaces(site, open_browser, tmp_path):
    person = site.enroll("One", *(head_pose(1, 2, pan) for pan in (-30, 0, 30)))
    pans = [*range(0, 76, 15), *range(60, -76, -15), *range(-60, 0, 15)]
    turn = film(tmp_path / "turn.mjpeg", [head_pose(1, 1, pan) for pan in pans], repeat=8)
    page, _ = open_office(site, open_browser, camera=turn)

    def captures():
        return {capture["id"] for capture in site.api("GET", f"people/{person}").json()["captures"]}

    def turn_and_save(link, notice):
        page.goto(f"{site.url}/people/{person}")
        page.get_by_role("link", name=link).click()
        expect(page.locator("#consent").get_by_text(notice)).to_be_visible()
        press(page, "I agree, start the camera")
        expect(page.locator("#review").get_by_text(notice)).to_be_visible()
        assert_accessible(page)
        press(page, "Use these")
        expect(page.get_by_role("heading", name="You are enrolled")).to_be_visible()
        return captures()

    first = captures()
    filled = turn_and_save("Add the missing poses", "Your saved pictures stay")
    assert first < filled
    assert len(filled) <= 11
    assert not filled & turn_and_save("Enroll again", f"replaces your {len(filled)} saved pictures")


def test_a_merge_says_what_is_lost_and_the_page_is_right_at_once(site, open_browser):
    old, alone = site.enroll("Grace Murray", HOPPER), site.enroll("Eileen", COLLINS)
    new, stranger = site.enroll("Grace Hopper", HOPPER), site.enroll("Eileen again", COLLINS)
    site.api("PATCH", f"people/{old}", json={"active": False, "reference": "A-1"}).raise_for_status()
    site.api("PATCH", f"people/{new}", json={"reference": "B-2"}).raise_for_status()
    page, questions = open_office(site, open_browser)

    page.goto(f"{site.url}/people/{new}")
    assert_accessible(page)
    press(page, "Same person: merge them")
    expect(page.get_by_text("The two are now one person")).to_be_visible()
    for words in ("The record of Grace Hopper", "Their reference, B-2", "reactivates Grace Murray"):
        assert words in questions[0]
    assert site.names_in(HOPPER) == ["Grace Murray"]

    page.goto(f"{site.url}/people/{stranger}")
    press(page, "Discard the new captures")
    expect(page.locator("#person > header .badge")).to_have_text("Not enrolled")
    page.goto(f"{site.url}/people/{alone}")
    page.locator("#captures summary").click()
    page.locator("#captures").get_by_role("button", name="Remove").click()
    expect(page.locator("#person > header .badge")).to_have_text("Not enrolled")
    assert "no longer be recognised" in questions[-1]


def test_a_printed_card_warns_of_its_address_and_its_qr_code_opens_the_link(site, open_browser):
    site.enroll("Ada Lovelace")
    page, _ = open_office(site, open_browser, device_scale_factor=2)
    warning = page.get_by_text("works only on the server's own computer")
    page.goto(f"{site.url}/people/links")
    expect(warning).to_be_visible()
    press(page, "Make cards to print")
    expect(page.locator(".invitations h2")).to_have_text("Ada Lovelace")
    expect(warning).to_be_visible()

    page.emulate_media(media="print", color_scheme="dark")
    card = np.frombuffer(page.locator(".invitations .card").screenshot(), np.uint8)
    link, *_ = cv2.QRCodeDetectorAruco().detectAndDecode(cv2.imdecode(card, cv2.IMREAD_GRAYSCALE))

    assert link == page.locator(".address").inner_text()
    page.context.clear_cookies()
    page.goto(link)
    expect(page.get_by_role("heading", level=1)).to_contain_text("Ada Lovelace")
