"""Working a kiosk in Chromium.

tablet = open_browser(viewport=TABLET)
camera = Puppet(tablet)
pair(tablet, site.url, add_kiosk(office, site.url))
hold(tablet, "in")
camera.turning_head(1)
expect_state(tablet, "in", "Person 1")
"""

from base64 import b64encode
from pathlib import Path

from playwright.sync_api import expect

from tests.devices.kiosks.device import turning_head
from tests.faces import head_pose


class Puppet:
    """The page's camera, which starts on an empty room. Make it before the page is opened."""

    def __init__(self, page):
        self.page = page
        page.add_init_script(path=Path(__file__).with_name("puppet.js"))

    def still(self, photo):
        self._enter(front=[photo])

    def turning_head(self, person):
        """A Head Pose person, in the second series, who turns the way that the screen asks."""
        self._enter(
            front=[head_pose(person, 2)], **{way: turning_head(person, way) for way in ("left", "right")}
        )

    def leave(self):
        self._enter()

    def unplug(self):
        self.page.evaluate("puppet.unplug()")

    def plug_in(self):
        self.page.evaluate("puppet.plugged = true")

    def _enter(self, **acts):
        files = {
            name: [b64encode(photo.read_bytes()).decode() for photo in act] for name, act in acts.items()
        }
        self.page.evaluate("files => puppet.enter(files)", files)


def hold(page, *states):
    """From now on the open kiosk stays in any of these states until a button is pressed. None lets it go."""
    page.evaluate(Path(__file__).with_name("hold.js").read_text(), list(states))


def add_kiosk(page, url, name="Front door"):
    """In an administrator's page. Returns the pairing code."""
    page.goto(f"{url}/kiosks")
    page.get_by_label("Name").fill(name)
    page.get_by_role("button", name="Add and pair a tablet").click()
    return page.locator("#code").inner_text()


def pair(page, url, code):
    """`code` may also be the secret that `create_kiosk` prints."""
    page.goto(f"{url}/kiosk")
    page.get_by_label("Pairing code").fill(code)
    page.get_by_role("button", name="Start the kiosk").click()
    expect(page.locator("#stage")).to_be_visible()


def give_pin(page, url, person_id):
    """In an operator's page. Returns the personal number and the PIN."""
    page.goto(f"{url}/people/{person_id}")
    page.get_by_role("button", name="Give them a PIN").click()
    return page.locator("#number").inner_text(), page.locator("#pin").inner_text()


def type_pin(page, number, pin):
    if not page.locator("#keypad").is_visible():
        page.get_by_role("button", name="Use a PIN").click()
    expect(page.locator("#keypad")).to_be_visible()
    page.keyboard.type(number)
    page.get_by_role("button", name="Next").click()
    page.keyboard.type(pin)


def expect_state(page, state, words=""):
    """Wait for one of the states of static/js/kiosk/screen.js, with these words on the screen."""
    page.locator(f"#stage[data-state={state}]", has_text=words).wait_for()
