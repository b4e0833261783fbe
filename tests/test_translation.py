"""The catalogs, and which language each page gets."""

import io
import re
import shutil
import subprocess

import pytest
import requests
from babel.messages import Catalog
from babel.messages.mofile import read_mo
from django.urls import reverse
from django.utils import translation

from enrollment.consent_wording import DEFAULT_CONSENT_WORDING
from enrollment.people import changes
from enrollment.people.models import Person
from scripts import catalogs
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


each_catalog = pytest.mark.parametrize(
    "file", catalogs.files(), ids=lambda f: f"{f.parents[1].name}-{f.stem}"
)


@each_catalog
def test_a_catalog_has_every_string_that_it_needs_and_no_other(file):
    assert not list(catalogs.missing(file)), "run `make catalogs`, and translate what it lists"


@each_catalog
def test_a_catalog_fits_its_english_and_is_compiled(file):
    catalog = catalogs.read(file)

    assert not list(catalogs.mismatched(catalog))
    stored, due = (
        {
            one.id if isinstance(one.id, str) else one.id[0]: one.string
            for one in read_mo(io.BytesIO(mo))
            if one.id
        }
        for mo in (file.with_suffix(".mo").read_bytes(), catalogs.compiled(catalog))
    )
    assert stored == due, "run `make catalogs`"


@pytest.mark.parametrize(
    ("english", "spanish"),
    [
        ("Hello, %(name)s", "Hola, %(nombre)s"),
        ("Hello, %(name)s", "Hola"),
        ("%s of %d", "%d de %s"),
        ("All of it", "El 100 %"),
        ("<bdi>%s</bdi>", "<bdi>%s"),
        ("Copy", 'Pulsa "copiar"'),
        (("%d day", "%d days"), ("%d día",)),
        (("%d day", "%d days"), ("un día", "%d días")),
        (("%(n)s day", "%(n)s days"), ("un día", "días")),
    ],
)
def test_a_translation_that_would_break_a_page_is_found(english, spanish):
    (catalog := Catalog("es")).add(english, spanish)

    assert list(catalogs.mismatched(catalog))


def test_every_rule_for_what_enrolled_people_see_matches_a_file():
    assert [rule for rule in catalogs.FOR_ENROLLED if not list(ROOT.glob(rule))] == []


def test_no_template_shows_a_date_in_a_fixed_order():
    """Use SHORT_DATE_FORMAT, or a format in _(). A value in an attribute has single quotes, and stays ISO."""
    fixed = re.compile(r'''(?:date:|now )"(?![A-Z_]+")[^"]*[YMF][^"]*"''')

    assert [path.name for path in ROOT.glob("templates/**/*.html") if fixed.search(path.read_text())] == []


def test_no_template_has_words_that_are_not_marked_for_translation():
    marked = r"{% blocktranslate.*?{% endblocktranslate %}|{% block body_class %}.*?}|{%.*?%}|{{.*?}}|{#.*?#}"
    same_everywhere = {"CSV", "xlsx", "HTTP", "MQTT", "Redis", "Grace", "Hopper"}
    found = {}
    for path in ROOT.glob("templates/**/*.html"):
        markup = re.sub(rf"(?s){marked}|<(code|pre)\b.*?</\1>", "", path.read_text())
        spoken = re.findall(r'\b(?:alt|title|aria-label|placeholder|data-confirm)="([^"]*)"', markup)
        text = " ".join([re.sub(r"<[^>]*>|&\w+;", " ", markup), *spoken])
        if words := set(re.findall(r"[A-Za-z]{2,}", text)) - same_everywhere:
            found[path.name] = words

    assert found == {}


def language_of(response):
    return re.search(r'<html lang="(.*?)" dir="(.*?)">', response.text).groups()


def test_the_office_takes_the_first_language_that_has_all_of_it_and_remembers_a_choice(operator):
    assert language_of(operator.get("/people", headers={"Accept-Language": "fr,es-MX;q=0.8"})) == (
        "es",
        "ltr",
    )
    assert language_of(operator.get("/people?language=ar")) == ("en", "ltr")

    operator.get("/people?language=es")

    assert language_of(operator.get("/people", headers={"Accept-Language": "en"})) == ("es", "ltr")


@pytest.mark.parametrize(
    ("asked", "given"), [("zh-CN", "zh-hans"), ("pt-BR", "pt"), ("ar-EG", "ar"), ("fr", "fr")]
)
def test_consent_is_recorded_in_the_words_that_were_shown(db, client, asked, given):
    person = Person.objects.create(name="Ada")
    link = changes.invite(person, "tests")
    page = client.get(link, headers={"Accept-Language": asked})
    assert language_of(page) == (given, "rtl" if given == "ar" else "ltr")
    shown = {"wording": page.context["wording_digest"]}

    assert client.post(f"{link}/consent", shown, headers={"X-Language": "de"}).status_code == 409
    client.post(f"{link}/consent", shown, headers={"X-Language": given, "Accept-Language": "de"})

    with translation.override("en"):
        assert person.consents.get().wording == page.context["wording"] != str(DEFAULT_CONSENT_WORDING)
    assert person.consents.get().language == given


def test_a_choice_at_the_desk_holds_for_that_person_alone(operator):
    page = operator.get(
        reverse("enroll", args=[(pk := Person.objects.create(name="Ada").pk)]) + "?language=es"
    )

    assert [cookie["path"] for cookie in page.cookies.values() if cookie.value == "es"] == [f"/people/{pk}"]
    assert language_of(operator.get(f"/people/{pk}")) == ("en", "ltr")


def test_programs_get_english_whatever_the_browser_speaks(operator, api):
    for client, path in (operator, "/timesheets/export?format=csv"), (api, "/api/v1/people/1"):
        english, spanish = (client.get(path, headers={"Accept-Language": code}) for code in ("en", "es"))
        assert (spanish["Content-Language"], spanish.getvalue()) == ("en", english.getvalue())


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
        for source, dutch in WORDS.items():
            text = text.replace(f'msgid "{source}"\nmsgstr ""', f'msgid "{source}"\nmsgstr "{dutch}"')
        subprocess.run(["msgfmt", "-o", catalog.with_suffix(".mo"), "-"], input=text.encode(), check=True)
    shutil.copytree(site.folder / "locale", site.data_dir / "locale")
    site.start()

    shown = [
        requests.get(f"{site.url}/{path}", headers={"Accept-Language": "nl"}).text
        for path in ("login", "setup/x", "catalog.js")
    ]

    assert [word in page for word, page in zip(WORDS.values(), shown, strict=True)] == [True] * 3
