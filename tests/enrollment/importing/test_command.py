import pytest
from django.core.management import CommandError
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from enrollment import erasure
from enrollment.models import Consent
from enrollment.people import changes
from enrollment.people.models import Group, Person
from tests.enrollment.api.test_captures import BLANK
from tests.enrollment.importing.sources import folder, import_people, leftovers, snapshot, zipped
from tests.faces import COLLINS, HOPPER
from tests.running import wait_for

pytestmark = pytest.mark.django_db


@pytest.fixture
def roster(tmp_path):
    def run(*rows, **options):
        (tmp_path / "roster.csv").write_text("\n".join(["Name,Reference,Group", *rows]))
        return import_people(tmp_path / "roster.csv", **options)

    return run


def everyone():
    return [(p.name, p.reference, *(group.name for group in p.groups)) for p in Person.objects.order_by("id")]


def test_photos_are_enrolled_and_what_is_not_is_listed(tmp_path):
    files = {
        "Grace Hopper/1.jpg": HOPPER,
        "Grace Hopper/2.jpg": BLANK,
        "Grace Hopper/3.jpg": HOPPER,
        "Eileen Collins.png": COLLINS,
        "Twin.png": COLLINS,
        "Broken.jpg": b"words",
        ".DS_Store": b"",
    }
    output = import_people(folder(tmp_path / "in", files))
    assert {person.name: person.status for person in Person.objects.all()} == {
        "Eileen Collins": "enrolled",
        "Grace Hopper": "enrolled",
        "Twin": "held",
    }
    assert set(Consent.objects.values_list("route", "wording")) == {("import", "on paper")}
    for line in (
        "2.jpg: No face",
        "3.jpg: It is a copy",
        "Broken.jpg: The file is not an image",
        "Held: Twin",
    ):
        assert line in output
    assert "3 added" in output and "Skipped: 3." in output

    before = snapshot()
    (tmp_path / "in.zip").write_bytes(zipped({f"in/{name}": file for name, file in files.items()}))
    again = import_people(tmp_path / "in.zip")
    assert "0 added, 0 changed, 3 unchanged. Photos: 0" in again and "2.jpg: No face" in again
    assert snapshot() == before
    assert not leftovers()


def test_a_roster_adds_and_changes_after_a_preview_that_does_neither(roster):
    roster("Grace Murray,007,Navy", "Eileen Collins,,")
    rows, before = ("Grace Hopper,007,navy; Harvard", "Eileen Collins,8,", "Ada,,"), snapshot()
    assert "Row 2: Grace Hopper: Renamed from Grace Murray · Joins Harvard" in roster(*rows, preview=True)
    assert snapshot() == before
    output = roster(*rows)
    assert "1 added, 2 changed" in output and "Renamed from Grace Murray" in output
    assert everyone() == [("Grace Hopper", "007", "Harvard", "Navy"), ("Eileen Collins", "8"), ("Ada", "")]
    assert Person.objects.search("hopper 007").exists()
    assert "0 added, 0 changed, 2 unchanged" in roster("GRACE HOPPER,7,", "Ada,,")
    assert not leftovers()


def test_a_reference_never_passes_to_a_different_name(roster):
    roster("Grace Hopper,1,")
    assert "Someone with a different name" in roster("Eileen Collins,1,")
    assert everyone() == [("Grace Hopper", "1")]


@pytest.mark.parametrize(
    "rows",
    [("Mary Smith,1,", "John Smith,2,"), ("Ann Smith,1,", "Bo Lee,2,", "Eileen Collins,3,")],
    ids=["one column was sorted", "another list that counts from 1"],
)
def test_a_shared_surname_does_not_pass_a_reference_on(roster, rows):
    roster("John Smith,1,", "Mary Smith,2,", "Grace Hopper,3,")
    before = everyone()
    assert f"Skipped: {len(rows)}." in roster(*rows)
    assert everyone() == before


def test_a_word_processors_punctuation_makes_no_second_person(roster):
    roster("Zoe O'Brien-Lee,,")
    assert "0 added, 0 changed, 1 unchanged" in roster("Zoe O‘Brien–Lee,,")


def test_the_command_names_the_columns_that_it_ignored(tmp_path):
    (tmp_path / "roster.csv").write_text("Name,Matrikel,Phone\nGrace,7,")
    assert "Ignored columns: Matrikel, Phone" in import_people(tmp_path / "roster.csv")


def test_the_preview_says_whose_reference_a_file_is_named_after(roster, tmp_path):
    roster("Eileen Collins,1,")
    assert "1: Goes to Eileen Collins" in import_people(
        folder(tmp_path / "in", {"1.jpg": HOPPER}), preview=True
    )


def test_two_people_of_one_name_are_told_apart_by_reference_only(roster, tmp_path):
    assert "Row 5: Bo: An earlier row has this name" in roster("Ann,1,", "Ann,2,", "Bo,,", "Bo,,")
    assert "Several people have this name" in roster("Ann,,Navy")
    assert "Ann: Several people" in import_people(
        folder(tmp_path / "in", {"Ann.jpg": HOPPER, "2.png": COLLINS})
    )
    assert list(Person.objects.with_status("enrolled").values_list("reference", flat=True)) == ["2"]
    assert Person.objects.count() == 3


ROWS = st.lists(
    st.tuples(*map(st.sampled_from, (["Ann A", "Ann B", "Bo"], ["", "1", "01", "2"], ["", "x", "y"]))).map(
        ",".join
    ),
    min_size=1,
    max_size=5,
)


@settings(max_examples=40)
@given(ROWS, ROWS)
def test_importing_a_roster_twice_changes_nothing(roster, earlier, rows):
    with transaction.atomic():
        roster(*earlier)
        roster(*rows)
        before = snapshot()
        assert "0 added, 0 changed" in roster(*rows)
        assert snapshot() == before
        transaction.set_rollback(True)


def test_importing_again_undoes_nothing_that_happened_since(tmp_path):
    source = folder(tmp_path, {"Grace Hopper.jpg": HOPPER, "Eileen.png": COLLINS})
    import_people(source)
    collins, hopper = Person.objects.all()
    Person.objects.filter(pk=collins.pk).update(name="Eileen Collins")
    erasure.withdraw(hopper, "tests")
    output = import_people(source)
    assert "withdrew their consent" in output and "now has another name" in output
    assert Person.objects.count() == 2 and not hopper.captures.exists()

    changes.record_consent(hopper, Consent.Route.API)
    import_people(source)
    assert Person.objects.with_status("enrolled").count() == 2


def test_what_cannot_be_read_is_named(tmp_path):
    folder(tmp_path, {"a.numbers": b"", "b.zip": b"words"})
    for name, cause in {
        "a.numbers": "as xlsx",
        "b.zip": "damaged",
        "c.csv": "No such file",
        "": "No photos",
    }.items():
        with pytest.raises(CommandError, match=cause):
            import_people(tmp_path / name)
    assert not leftovers()


@pytest.mark.long
def test_a_killed_import_is_finished_by_running_it_again(site, tmp_path):
    roster = tmp_path / "roster.csv"
    roster.write_text("Name,Group\n" + "".join(f"Person {n},G{n % 7}\n" for n in range(4000)))
    site.api("GET", "people")
    importing = site.spawn(*site.program, "import_people", str(roster), "--consent", "on paper")
    wait_for(lambda: site.api("GET", "people?limit=1").json()["results"], what="the first people")
    for process in (importing, site.server):
        process.kill()
        process.wait()
    assert "0 changed" in site.command("import_people", roster, "--consent", "on paper").stdout
    site.start()
    page, names = {"next": f"{site.url}/api/v1/people?limit=1000"}, []
    while page["next"]:
        page = site.session.get(page["next"]).json()
        names += [person["name"] for person in page["results"] if len(person["groups"]) == 1]
    assert sorted(names) == sorted(f"Person {n}" for n in range(4000))


def test_the_command_leaves_no_byte_of_what_it_did_not_import(new_site, tmp_path):
    site, marked = new_site(), HOPPER.read_bytes() + b"Unwanted metadata"
    source = folder(tmp_path / "in", {"Grace Hopper.jpg": marked, "Unwanted.jpg": b"Unwanted words"})
    assert "Unwanted.jpg" in site.command("import_people", source, "--consent", "on paper").stdout
    stored = b"".join(path.read_bytes() for path in site.data_dir.rglob("*") if path.is_file())
    assert b"nwanted" not in stored


def test_groups_are_found_in_any_letter_case_and_not_one_by_one(roster, django_assert_max_num_queries):
    Group.objects.bulk_create(Group(name=f"Équipe {n}") for n in range(40))
    with django_assert_max_num_queries(1000) as made:
        roster(*(f"Person {n},{n},ÉQUIPE {n}; New; new" for n in range(40)))
    assert [Person.objects.in_group(group).count() for group in Group.objects.order_by("id")] == [1] * 40 + [
        40
    ]
    assert sum('FROM "enrollment_group"' in query["sql"] for query in made.captured_queries) < 5
