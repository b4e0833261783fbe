"""Makes the README's pictures from the real pages, with two public-domain portraits.

python -m scripts.screenshots
"""

import io
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import django
from PIL import Image, ImageOps
from playwright.sync_api import Page, Playwright, sync_playwright

from facesite import process
from tests.browser import PHONE, film, launch
from tests.faces import COLLINS, HOPPER
from tests.running import ROOT, RunningSite

OUTPUT = ROOT / "docs" / "screens.webp"
HEIGHT, GAP = 740, 24
HEAD_AND_SHOULDERS = {COLLINS: (60, 0, 390, 330), HOPPER: (0, 20, 512, 532)}


def main() -> None:
    process.configure()
    django.setup()
    with (
        TemporaryDirectory() as scratch,
        closing(RunningSite(Path(scratch))) as site,
        sync_playwright() as playwright,
    ):
        pictures = _take(site.start(), playwright)
    sheet = Image.new("RGBA", (sum(picture.width + GAP for picture in pictures) - GAP, HEIGHT))
    left = 0
    for picture in pictures:
        sheet.paste(picture, (left, 0))
        left += picture.width + GAP
    sheet.save(OUTPUT, quality=88)


def _take(site: RunningSite, playwright: Playwright) -> list[Image.Image]:
    from tests.devices.kiosks.screen import Puppet, add_kiosk, pair  # it needs Django

    collins, both = _scene(site, COLLINS), _scene(site, COLLINS, HOPPER)
    office = launch(
        playwright, camera=film(site.folder / "camera.mjpeg", [collins], size=(480, 480)), viewport=PHONE
    )
    site.set_up(office)
    site.enroll("Grace Hopper", HOPPER)
    person = site.enroll("Eileen Collins", COLLINS)

    office.goto(f"{site.url}/people/{person}/enroll")
    office.get_by_role("button", name="I agree, start the camera").click()
    office.locator("#count", has_text="1 of 11").wait_for()
    enrolling = _shot(office)

    office.set_viewport_size({"width": 1100, "height": HEIGHT})
    office.goto(f"{site.url}/recognise")
    office.locator("#photo").set_input_files(both)
    office.locator(".box.known").nth(1).wait_for()
    recognising = _shot(office)

    tablet = launch(playwright, viewport={"width": 520, "height": HEIGHT}, color_scheme="dark")
    camera = Puppet(tablet)
    pair(tablet, site.url, add_kiosk(office, site.url))
    camera.still(collins)
    tablet.locator("#stage:is([data-state=left], [data-state=right])").wait_for()
    return [enrolling, _shot(tablet), recognising]


def _scene(site: RunningSite, *portraits: Path) -> Path:
    side, path = 480, site.folder / f"scene{len(portraits)}.png"
    scene = Image.new("RGB", (side * len(portraits), side))
    for place, portrait in enumerate(portraits):
        scene.paste(
            Image.open(portrait).crop(HEAD_AND_SHOULDERS[portrait]).resize((side, side)), (place * side, 0)
        )
    scene.save(path)
    return path


def _shot(page: Page) -> Image.Image:
    page.wait_for_timeout(600)  # for transitions to end
    return ImageOps.expand(ImageOps.crop(Image.open(io.BytesIO(page.screenshot())), 1), 1, "gray")


if __name__ == "__main__":
    main()
