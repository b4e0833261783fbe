"""Real servers and workers, each with a clock of its own."""

import sys

import pytest
from playwright.sync_api import expect

from tests.browser import assert_accessible, press
from tests.faces import COLLINS, HOPPER
from tests.running import PASSWORD, ROOT, wait_for
from tests.visitor import Visitor

pytestmark = pytest.mark.long

DAY = 24 * 3600


def shifted(site, seconds, module):
    (site.folder / "ahead").write_text(str(seconds))
    site.env["PYTHONPATH"] = str(ROOT)
    return [sys.executable, "-m", "tests.core.clock.shifted", site.folder / "ahead", module]


def test_a_year_ahead_loses_nothing_and_a_step_back_stalls_nothing(site, open_browser):
    Visitor(site).set_up()
    site.enroll("Grace Hopper", HOPPER)
    erased = site.enroll("Eileen Collins", COLLINS)
    site.names_in(HOPPER)
    site.stop()
    site.program = shifted(site, 365 * DAY, "manage")
    site.start().api("DELETE", f"people/{erased}")

    (site.folder / "ahead").write_text(str(364 * DAY))

    site.wait_until_idle()
    wait_for(lambda: site.health()["worker"] == "ok", what="the heartbeat")
    assert len(site.api("GET", "history").json()["results"]) == 1
    page = open_browser()
    page.goto(f"{site.url}/people")
    page.fill("[name=username]", "admin")
    page.fill("[name=password]", PASSWORD)
    press(page, "Log in")
    page.get_by_role("link", name="Check the date").click()
    assert_accessible(page)
    press(page, "This date is right")
    expect(page.get_by_text("The date is confirmed.")).to_be_visible()
    wait_for(lambda: not site.api("GET", "history").json()["results"], what="retention")


@pytest.mark.parametrize("seconds", [90, -DAY])
def test_a_worker_works_whatever_its_clock_says(new_site, postgres_server, redis_server, seconds):
    site = new_site(FACESITE_DATABASE_URL=postgres_server.url, FACESITE_REDIS_URL=redis_server.url).start()
    site.spawn(*shifted(site, seconds, "celery"), "-A", "facesite", "worker", "--pool", "threads", cwd=ROOT)

    site.enroll("Grace Hopper", HOPPER)

    assert site.names_in(HOPPER) == ["Grace Hopper"]
    assert site.health()["worker"] == "ok"
