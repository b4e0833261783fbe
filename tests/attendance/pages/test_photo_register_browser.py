"""A teacher takes the register on a phone."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests.browser import DESKTOP, PHONE, assert_accessible, press
from tests.classroom import class_jpeg, class_photo, pan
from tests.faces import head_pose, needs_shared
from vision.faces import Box

pytestmark = [pytest.mark.long, needs_shared]
NAMES = ["Ada Archer", "Ben <b>Brook", "Cleo Castellanos-Whitfield", "Dev Das", "Eva Ek", "Finn Fox"]


def file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def portraits(*people):
    return [head_pose(person, 2) for person in people]


def labels_apart(page):
    labels = page.locator(".box bdi:visible").all()
    places = [Box(**label.bounding_box()) for label in labels]
    assert not any(one.shared_area(other) for one, other in combinations(places, 2))
    return [label.text_content() for label in labels]


def test_photos_a_video_and_corrections_give_the_marks(site, open_browser):
    group = site.api("POST", "groups", json={"name": "7b"}).json()["id"]
    for number, name in enumerate(NAMES, 1):
        person = site.enroll(name, *[head_pose(number, 1)] * (name != "Finn Fox"), wait=False)
        site.api("POST", f"groups/{group}/members", json={"person": person, "since": "2025-01-01"})
    days = {"weekdays": [1, 2, 3, 4, 5, 6, 7], "from": "2025-01-01", "start": "00:00", "end": "23:59"}
    site.api("POST", "shifts", json={"name": "Maths", "group": group} | days).raise_for_status()
    site.wait_until_idle()
    page = open_browser(viewport=PHONE)
    site.set_up(page)
    page.goto(f"{site.url}/today")
    page.get_by_role("link", name="Register from a photo").click()
    page.get_by_role("link", name="Maths").click()
    found, missing = page.locator("#found li bdi"), page.locator("#missing li bdi")
    expect(page.locator("#counts")).to_have_text("Present: 0 Absent: 6")

    page.set_input_files("#camera", file("front.jpg", class_jpeg(portraits(1, 2, 6, 9), size=(640, 240))))
    expect(found).to_have_text(NAMES[:2])
    video = pan(class_photo(portraits(2, 3), 64, (400, 160))[0], 240, seconds=2)
    page.set_input_files("#photo", [file("notes.txt", b"words"), file("back.mp4", video)])
    expect(found).to_have_text(NAMES[:3])
    expect(page.get_by_role("alert")).to_contain_text("notes.txt: The file is not an image")
    assert_accessible(page)

    press(page, "Wrong face for Ada Archer")
    expect(missing).to_have_text([NAMES[0], *NAMES[3:]])
    page.get_by_label("Who is this?").last.select_option(label="Finn Fox")
    press(page, "Confirm")
    expect(found).to_have_text([*NAMES[1:3], "Finn Fox"])
    page.get_by_role("group", name="Dev Das").get_by_label("Late").check()
    page.get_by_role("button", name="Remove").last.click()
    expect(page.locator("#counts")).to_have_text("Present: 3 Absent: 3")
    day = page.url.rpartition("=")[2]
    press(page, "Save the marks")
    expect(page.get_by_text("The register is saved.")).to_be_visible()
    rows = site.api("GET", "register", params={"from": day, "to": day}).json()["results"]
    assert [row["status"] for row in rows] == ["absent", "present", "absent", "late", "absent", "present"]

    page.goto(f"{site.url}/recognise")
    page.set_input_files("#photo", file("crowd.jpg", class_jpeg(portraits(*range(1, 16)) * 2)))
    expect(page.locator(".box")).to_have_count(30)
    assert labels_apart(page) == [str(number) for number in range(1, 31)]
    page.set_viewport_size(DESKTOP)
    page.set_input_files("#photo", file("few.jpg", class_jpeg(portraits(1, 2, 3), size=(640, 240))))
    expect(page.locator(".box")).to_have_count(3)
    assert {label.partition(" · ")[0] for label in labels_apart(page)} == set(NAMES[:3])
