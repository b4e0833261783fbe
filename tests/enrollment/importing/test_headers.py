"""Layouts written after the exports of HR, school and directory programs. None may need a choice."""

import re
from pathlib import Path

import pytest

from enrollment.importing.rosters import Choice, read_roster
from enrollment.people.models import Person
from tests.enrollment.importing.sources import import_people
from tests.faces import SHARED, needs_shared

MAIL = "ann@example.org"
EXPORTS = Path(__file__).with_name("exports.txt").read_text("utf-8").split("\n== ")[1:]
ROSTERS = SHARED / "rosters"


def people_in(data, choice=None):
    entries = read_roster(data, choice).entries
    return [(entry.name, entry.reference, ";".join(entry.groups)) for entry in entries if not entry.reason]


@pytest.mark.parametrize("export", EXPORTS, ids=lambda export: export.partition(" => ")[0])
def test_a_programs_export_needs_no_choice(export):
    expected, text = export.partition(" => ")[2].split("\n", 1)
    data = re.sub(r"(?<!\w)@", MAIL, text).encode()
    assert people_in(data) == [tuple(map(str.strip, expected.split("|")))]
    assert read_roster(data).entries[-1].email == (MAIL if MAIL.encode() in data else "")


@needs_shared
@pytest.mark.django_db
def test_each_shared_roster_gives_its_expected_people():
    expected = [line.split("\t") for line in (ROSTERS / "expected.tsv").read_text("utf-8").splitlines()[1:]]
    imported = []
    for file in ROSTERS.glob("*.csv"):
        import_people(file)
        for person in Person.objects.all():
            groups = ";".join(group.name for group in person.groups)
            imported.append([file.name, person.name, person.reference, groups])
        Person.objects.all().delete()
    assert sorted(imported) == sorted(expected)


@pytest.mark.parametrize(
    "text",
    [
        "Course Name,Manager Name\nBiology,Bo Li",
        "Username,Phone\nalee,555",
        "Ann Lee,7\nBo Li,8",
        "Ann\nBo",
        "Students\nTunnus,Ryhmä\nAnn Lee,5b\nBo Li,5b",
        "Name,Name\nAnn Lee,Bo Li",
    ],
)
def test_what_cannot_be_told_is_asked(text):
    roster = read_roster(text.encode())
    assert roster.header.doubt and not roster.entries


def test_a_row_of_people_is_never_taken_for_the_header():
    assert len(people_in(b"Name,Group\nStudent 1,Group 1\nStudent 2,Group 2")) == 2
    assert len(people_in(b"Ann Lee\nBo Li, Jr.\nCy Wu")) == 3


def test_chosen_columns_take_the_place_of_the_guess():
    data = b"Report\nName,Primer,Segundo,Nome di battesimo,ID,Code,Class\nx,Ruiz,Gil,Ana,1,7,5b"
    pairs = [("first", "nome di battesimo"), ("last", "Primer"), ("last", "Segundo")]
    assert people_in(data, Choice(headings=pairs)) == [("Ana Ruiz Gil", "1", "5b")]
    assert people_in(data, Choice(headings=[("reference", "Code"), ("group", "")])) == [("x", "7", "")]
    assert people_in(b"7,Ann\n8,Bo", Choice(headings=[("name", "2")])) == [("Ann", "", ""), ("Bo", "", "")]
