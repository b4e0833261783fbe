"""Django's own machinery finds the text of pages, Python and JavaScript, and a site shows a translation."""

import shutil
import subprocess

import pytest
import requests

from tests.running import ROOT

WORDS = {
    "Log in": "Inloggen bij ons",
    "This link has been used or has expired.": "Verlopen",
    "Not sure": "Onzeker",
}


@pytest.mark.parametrize(("asked", "given"), [("ar", "en"), ("de-AT,de", "en"), ("he,en-GB;q=0.5", "en-gb")])
def test_a_language_with_no_translation_gets_a_wholly_english_page(db, client, asked, given):
    page = client.get("/login", headers={"Accept-Language": asked}).text

    assert f'<html lang="{given}" dir="ltr">' in page
    assert ">Password<" in page


@pytest.mark.long
@pytest.mark.skipif(not shutil.which("msgfmt"), reason="GNU gettext is not installed")
def test_a_translation_is_extracted_compiled_and_shown(new_site):
    site = new_site()
    for folder in ("facesite", "templates", "static"):
        shutil.copytree(ROOT / folder, site.folder / folder)
    (site.folder / "locale").mkdir()
    for domain in ("django", "djangojs"):
        site.command("makemessages", "-l", "nl", "-d", domain)
    for catalog in (site.folder / "locale").rglob("*.po"):
        text = catalog.read_text()
        for source, translation in WORDS.items():
            text = text.replace(f'msgid "{source}"\nmsgstr ""', f'msgid "{source}"\nmsgstr "{translation}"')
        subprocess.run(["msgfmt", "-o", catalog.with_suffix(".mo"), "-"], input=text.encode(), check=True)
    shutil.copytree(site.folder / "locale", site.data_dir / "locale")
    site.start()

    shown = [
        requests.get(f"{site.url}/{path}", headers={"Accept-Language": "nl"}).text
        for path in ("login", "setup/x", "catalog.js")
    ]

    assert [word in page for word, page in zip(WORDS.values(), shown, strict=True)] == [True] * 3
