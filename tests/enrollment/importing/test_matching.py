"""Photos go to the people on the roster, and invent nobody."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from core.jobs.runner import run_pending
from enrollment import erasure
from enrollment.importing.layout import place_files
from enrollment.importing.matching import Directory
from enrollment.people.models import Group, Person
from tests.enrollment.importing.sources import FAILED, folder, import_people, leftovers, zipped
from tests.faces import COLLINS, HOPPER

ROSTER = [("Lee, Ann", "00202"), ("Bo Li", "1"), ("Cy Wu", "7"), ("Cy Wu", "8"), ("Di Ng", "E5")]
PEOPLE = Directory(
    Person(pk=pk, name=name, reference=reference, email=f"p{pk}@example.org")
    for pk, (name, reference) in enumerate(ROSTER, 1)
)


def owners(paths, people=PEOPLE, groups=("Sales", "7")):
    """The references of whom each photo may be meant for, or else the name that a new person would get."""
    places = sorted(place_files(paths, "export", people, groups), key=lambda place: place.index)
    return [
        p.reason or "/".join(one.reference for one in people.meant_by(p.owner)) or p.owner for p in places
    ]


@pytest.mark.parametrize(
    "name",
    [
        *("202", "0202", "202 (2)", "00202_2", "Ann Lee", "Ann Lee (2)", "Ann Lee 2", "ann.lee", "Lee_Ann-3"),
        *("Ann Lee - Copy", "Ann Lee copy 2", "202 Ann Lee", "Lee, Ann_00202", "P1@example.org"),
        *("Sales/202", "Sales/Ann Lee/front", "Floor 2/Ann Lee", "2030/Sales/Ann Lee", "7/Ann Lee", "202/1"),
    ],
)
def test_a_photo_finds_its_person_on_the_roster(name):
    assert owners([f"{name}.jpg", "e5.jpg"]) == ["00202", "E5"]


@pytest.mark.parametrize(
    ("path", "owner"),
    [
        ("2020", "2020"),
        ("Ann Lee 00305", "Ann Lee 00305"),
        ("Ed Yu/1", "Ed Yu"),
        ("Bo Li/Ann Lee", "1"),
        ("Di Ng/Sales/1", "nested"),
        ("7/1", "7"),
        ("Cy Wu 2", "7/8"),
    ],
)
def test_a_photo_is_not_given_to_someone_else(path, owner):
    assert owners([f"{path}.jpg", "e5.jpg"])[0] == owner


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["Ann", "Ann (2)", "Ann 3", "Bo (1)"], ["Ann", "Ann", "Ann", "Bo"]),
        (["Ann Lee 1", "Ann Lee 2"], ["Ann Lee"] * 2),
        (["Guest 1", "Guest 2", "s1/1", "s2/1"], ["Guest 1", "Guest 2", "s1", "s2"]),
        (["Sales/Ann Lee", "Sales/Bo Li", "HR/Cy Wu"], ["Ann Lee", "Bo Li", "Cy Wu"]),
        (["Ann/Summer Party", "Bo/1"], ["Ann", "Bo"]),
    ],
)
def test_a_site_without_people_gets_each_person_once(names, expected):
    assert owners([f"{name}.jpg" for name in names], Directory([]), ()) == expected


@pytest.mark.django_db
@pytest.mark.parametrize("roster", ["Name,ID,Group\nGrace Hopper,00202,Navy", "Grace Hopper"])
def test_the_command_adds_someone_whom_the_roster_lacks_only_when_told(tmp_path, roster):
    import_people(folder(tmp_path, {"a.csv": roster.encode()}) / "a.csv")
    crew = Group.named("Crew")
    source = folder(tmp_path / "in", {"Crew/Eileen.png": COLLINS})
    output = import_people(source)
    assert "Eileen: Nobody on the roster" in output and "--add-new" in output and output.endswith(FAILED)
    folder(source, {"Crew/Grace Hopper.jpg": HOPPER, "Grace Hopper (2).jpg": HOPPER})
    assert "1 added, 1 changed" in import_people(source, "--add-new")
    assert {p.name: crew in p.groups for p in Person.objects.recognisable()} == {
        "Eileen": True,
        "Grace Hopper": False,
    }


def test_the_page_asks_about_each_stranger_and_forgets_an_erased_persons_photo(operator):
    person = Person.objects.create(name="Grace Hopper", reference="00202")
    files = zipped({"202.jpg": HOPPER, "Eileen.png": COLLINS, "Logo.png": COLLINS})
    page = operator.post("/people/import", {"file": SimpleUploadedFile("a.zip", files)}).url
    run_pending()
    asked = [line for _kind, line in operator.get(page).context["page"].rows if line.to_ask]
    assert [line.where for line in asked] == ["Eileen", "Logo"]
    erasure.erase(person, "tests")
    assert "202.jpg" not in str(leftovers())
    Person.objects.create(name="Ada", reference="1")
    operator.post(page, {"add": asked[0].to_ask})
    operator.post(page, {"confirm": "", "consent": "on paper"})
    run_pending()
    assert [person.name for person in Person.objects.all()] == ["Ada", "Eileen"]
