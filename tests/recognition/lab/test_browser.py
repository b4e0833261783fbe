import pytest
from playwright.sync_api import expect

from tests.browser import assert_accessible, film
from tests.faces import COLLINS, HOPPER


@pytest.mark.long
def test_study_a_frame_evaluate_and_choose_a_threshold(site, open_browser, tmp_path):
    site.enroll("Grace Hopper", HOPPER, HOPPER)
    site.enroll("Eileen Collins", COLLINS, COLLINS)
    page = open_browser(camera=film(tmp_path / "camera.mjpeg", [HOPPER]))
    site.set_up(page)

    page.get_by_role("link", name="Lab").click()
    page.get_by_role("button", name="Start the camera").click()
    page.get_by_role("button", name="Study this frame").click()
    answer = page.get_by_role("row", name="sface").locator("strong")
    expect(answer).to_have_text("Grace Hopper")
    assert page.evaluate("document.querySelector('video').srcObject") is None
    page.set_input_files("#photo", COLLINS)
    expect(answer).to_have_text("Eileen Collins")
    assert_accessible(page)

    page.get_by_role("link", name="My gallery").click()
    page.get_by_role("button", name="Evaluate my gallery").click()
    expect(page.get_by_role("link", name="Grace Hopper")).to_be_visible()
    assert_accessible(page)

    page.goto(f"{site.url}/settings/threshold")
    page.get_by_role("radio", name="A number").check()
    page.get_by_role("spinbutton").fill("0.25")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("the threshold, 0.250")).to_be_visible()
    assert_accessible(page)
