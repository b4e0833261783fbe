"""The kiosk in Chromium, while `facesite serve` is away."""

import signal
import time
from datetime import datetime

import pytest

from tests.browser import assert_accessible, press
from tests.devices.kiosks.screen import Puppet, expect_state, give_pin, hold, pair, type_pin
from tests.devices.kiosks.test_browser import FIRST_SERIES, open_tablet
from tests.faces import head_pose, needs_shared
from tests.running import wait_for

pytestmark = pytest.mark.long

VISITS = 50
BUTTONS = {"in": "I am arriving", "out": "I am leaving"}
# The bytes of everything that the page keeps, apart from the cached page and its files.
STORED = """async () => {
  const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const kept = [JSON.stringify([localStorage, sessionStorage, document.cookie])];
  for (const { name } of await indexedDB.databases()) {
    const database = await done(indexedDB.open(name));
    for (const store of database.objectStoreNames) {
      for (const value of await done(database.transaction(store).objectStore(store).getAll())) {
        kept.push(new TextDecoder("latin1").decode(value));
      }
    }
  }
  return kept;
}"""
MOVABLE_CLOCK = """{
  const now = Date.now;
  Date.now = () => now() + Number(localStorage.testShift ?? 0);
}"""


@pytest.fixture
def gate(site, open_browser):
    """A paired tablet that can open its page without the server."""
    tablet = open_tablet(open_browser)
    tablet.add_init_script(MOVABLE_CLOCK)
    tablet.camera = Puppet(tablet)
    pair(tablet, site.url, site.command("create_kiosk", "Gate").stdout.strip())
    expect_state(tablet, "idle")
    wait_for(lambda: tablet.evaluate("caches.match('/static/js/kiosk/seal.js').then(Boolean)"))
    return tablet


def card_of(site, open_browser, person):
    office = open_browser()
    site.set_up(office)
    return give_pin(office, site.url, person)


def lose_the_server(site, tablet):
    site.stop(signal.SIGKILL)
    tablet.reload()
    expect_state(tablet, "offline")


def visit(tablet, direction, card=None):
    """Returns the times between which it was saved."""
    began = time.time()
    hold(tablet, "saved", *(["searching"] if card else []))
    press(tablet, BUTTONS[direction])
    if card:
        press(tablet, "Use a PIN")
        tablet.locator("#keypad").wait_for()
        type_pin(tablet, *card)
    expect_state(tablet, "saved", "Saved, to be confirmed")
    ended = time.time()
    hold(tablet)
    tablet.evaluate("document.getElementById('again').click()")  # ends the wait for the next person
    return began, ended


def stored(site):
    return site.api("GET", "check-ins").json()["results"]


def seconds(entry):
    return datetime.fromisoformat(entry["at"]).timestamp()


@needs_shared
def test_fifty_visits_across_a_reload_and_a_killed_server_are_fifty_entries(site, gate, open_browser):
    card = card_of(
        site, open_browser, site.enroll("Person 1", *(head_pose(1, 1, pan) for pan in FIRST_SERIES))
    )
    site.stop(signal.SIGKILL)
    expect_state(gate, "offline")
    assert_accessible(gate)
    made = []
    for number in range(VISITS):
        if number == VISITS // 2:
            gate.reload()
        by_face, direction = number % 12 == 0, ("in", "out")[number % 2]
        gate.camera.turning_head(1) if by_face else gate.camera.leave()
        made.append(
            (direction, "face" if by_face else "pin", visit(gate, direction, None if by_face else card))
        )

    kept = gate.evaluate(STORED)
    assert len(kept) == 1 + VISITS
    assert not [part for part in kept for sign in ("JFIF", "/9j/", f'"{card[1]}"', '"pin"') if sign in part]

    site.start()
    wait_for(lambda: len(stored(site)) >= 5)
    site.stop(signal.SIGKILL)  # while the queue is being sent
    site.start()
    wait_for(lambda: len(gate.evaluate(STORED)) == 1, seconds=180)
    expect_state(gate, "idle")
    entries = stored(site)
    assert [(entry["direction"], entry["how"]) for entry in entries] == [visit[:2] for visit in made]
    for entry, (*_, (began, ended)) in zip(entries, made, strict=True):
        assert began - 2 < seconds(entry) < ended + 2
        assert entry["offline"] and "clock_changed" not in entry["doubts"]


def test_a_changed_clock_moves_no_entry_and_is_doubted(site, gate, open_browser):
    card = card_of(site, open_browser, site.enroll("Ada"))
    lose_the_server(site, gate)
    made = [visit(gate, "in", card)]
    for direction, hours in (("out", 3), ("in", -2)):
        gate.evaluate("shift => (localStorage.testShift = shift)", hours * 3_600_000)
        gate.reload()
        made.append(visit(gate, direction, card))

    site.start()
    wait_for(lambda: len(stored(site)) == 3)
    entries = stored(site)
    assert [entry["doubts"] for entry in entries[1:]] == [["clock_changed"]] * 2
    for entry, (began, ended) in zip(entries, made, strict=True):
        assert began - 60 < seconds(entry) < ended + 60


def test_it_holds_five_hundred_visits_with_a_turn_and_says_when_it_is_full(site, gate):
    lose_the_server(site, gate)
    fill = """async ([count, bytes]) => {
      const { enqueue } = await import("/static/js/kiosk/queue.js");
      const { kiosk } = await import("/static/js/kiosk/upkeep.js");
      const files = [new Blob([new Uint8Array(bytes)])];
      for (let n = 0; n < count; n += 1) await enqueue(kiosk.queue_key, {}, files);
    }"""
    gate.evaluate(fill, [500, 500_000])
    expect_state(gate, "offline")
    gate.evaluate(fill, [1500, 0])
    expect_state(gate, "trouble", "This kiosk is full")
