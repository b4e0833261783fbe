"""Real Chromium, with a file as its camera."""

import io
import os
import shutil
from contextlib import ExitStack

import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image, ImageOps
from playwright.sync_api import expect, sync_playwright

CHROMIUM = (
    os.environ.get("FACESITE_TEST_CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
)
PATIENCE_MS = 60_000
PHONE, TABLET, DESKTOP = ({"width": w, "height": h} for w, h in ((360, 740), (820, 1180), (1280, 800)))

expect.set_options(timeout=PATIENCE_MS)


def film(path, photos, repeat=1, size=(640, 480)):
    """Write a camera file that shows each photo for `repeat` frames, at 30 a second, over and over."""
    with path.open("wb") as file:
        for photo in photos:
            ImageOps.pad(Image.open(photo).convert("RGB"), size, color="gray").save(
                frame := io.BytesIO(), "JPEG", quality=92
            )
            file.write(frame.getvalue() * repeat)
    return path


def launch(playwright, camera=None, flags=(), **context_options):
    camera_flags = [
        "--use-fake-device-for-media-stream",
        "--use-fake-ui-for-media-stream",
        f"--use-file-for-fake-video-capture={camera}",
    ]
    browser = playwright.chromium.launch(
        executable_path=CHROMIUM, args=["--disable-quic", *(camera_flags if camera else []), *flags]
    )
    context = browser.new_context(**{"viewport": DESKTOP} | context_options)
    context.set_default_timeout(PATIENCE_MS)
    return context.new_page()


@pytest.fixture
def open_browser():
    """`open_browser(camera=film(...), flags=[...], **context_options)` is a page in a new browser.

    A script error or a breach of the content security policy fails the test.
    """
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    errors = []
    with ExitStack() as stack:
        playwright = stack.enter_context(sync_playwright())

        def make(*arguments, **options):
            page = launch(playwright, *arguments, **options)
            stack.callback(page.context.browser.close)
            page.on("pageerror", lambda error: errors.append(error.stack))
            page.on(
                "console", lambda line: "Content Security Policy" in line.text and errors.append(line.text)
            )
            return page

        yield make
    assert not errors


def press(page, name):
    page.get_by_role("button", name=name).click()


def assert_accessible(page):
    """No serious or critical violation in light or dark, and no sideways scrolling on a phone."""
    page.wait_for_load_state()  # a click returns as soon as the next page begins to arrive
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        found = Axe().run(page).response["violations"]
        serious = [
            (v["id"], [node["html"] for node in v["nodes"]][:3])
            for v in found
            if v["impact"] in ("serious", "critical")
        ]
        assert not serious, f"{page.url} in {scheme}: {serious}"
    size = page.viewport_size
    page.set_viewport_size(PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], f"{page.url} is too wide"
    page.set_viewport_size(size)
