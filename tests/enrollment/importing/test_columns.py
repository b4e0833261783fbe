"""Choosing a roster's columns, on the page and with the command."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from core.jobs.runner import run_pending
from enrollment import erasure
from enrollment.importing.models import RosterFile
from enrollment.people.models import Person
from tests.enrollment.importing.sources import FAILED, import_people, leftovers

pytestmark = pytest.mark.django_db

UNKNOWN = "Oppilas;Tunnus;Palkka\nAnn Lee;007;51234\n"
CHOICE = {"column-0": "name", "column-1": "reference", "column-2": ""}
CONFIRM = {"confirm": "", "consent": "on paper"}


@pytest.fixture
def upload(operator):
    return lambda data: operator.post("/people/import", {"file": SimpleUploadedFile("a.csv", data)}).url


@pytest.fixture
def command(tmp_path):
    def run(text, *flags, encoding="utf-8"):
        (tmp_path / "a.csv").write_text(text, encoding)
        return import_people(tmp_path / "a.csv", *flags)

    return run


def everyone(*fields):
    return list(Person.objects.order_by("id").values_list("name", *fields))


def test_the_page_asks_and_remembers_the_answer(operator, upload, command):
    page = upload(UNKNOWN.encode())
    assert "which column holds the names" in operator.post(page, CONFIRM).text
    page = operator.post(page, CHOICE).url
    assert not Person.objects.exists()
    operator.post(page, CHOICE | CONFIRM)
    assert "51234" not in str(leftovers())
    run_pending()
    assert everyone("reference") == [("Ann Lee", "007")]

    again = operator.get(upload(UNKNOWN.replace("007", "8").upper().encode()))
    assert again.context["roster"].fields == list(CHOICE.values())
    assert "1 unchanged" in command(UNKNOWN)


def test_a_choice_that_was_not_previewed_is_not_imported(operator, upload):
    page = upload(b"Name,ID,Code\nAnn Lee,1,007")
    reply = operator.post(page, CONFIRM | CHOICE | {"column-1": "", "column-2": "reference"}, follow=True)
    run_pending()
    assert "Check the new preview" in reply.text and "Reference 007" in reply.text
    assert not Person.objects.exists()


def test_the_columns_in_use_are_shown_first(operator, upload):
    form = operator.get(upload(b"Status,Name,Pay,ID\nActive,Ann Lee,5,7")).context["columns"]
    assert [column.label for column in form.columns] == ["Name", "ID", "Status", "Pay"]
    assert form.rows == [["Ann Lee", "7", "Active", "5"]]


def test_the_page_takes_a_first_row_as_a_person_and_another_encoding(operator, upload):
    page = upload("Ann,Zoë Weiß\nBo,René".encode("mac-roman"))
    choice = {"column-0": "first", "column-1": "last", "no_header": "on", "encoding": "mac-roman"}
    operator.post(operator.post(page, choice).url, choice | CONFIRM)
    run_pending()
    assert everyone() == [("Ann Zoë Weiß",), ("Bo René",)]


def test_the_names_that_show_the_encoding_are_listed_wherever_they_stand(operator, upload, command):
    text = "Name,ID\n" + "".join(f"Ann Lee,{n}\n" for n in range(40)) + "Jürgen Müller,a\nJörg Weiß,b"
    assert "<bdi>Jörg Weiß</bdi></strong>" in operator.get(upload(text.encode("cp1252"))).text
    assert "(Western European), with names such as “Jürgen Müller”" in command(text, encoding="cp1252")


def test_an_erasure_takes_the_file_from_a_preview(operator, upload):
    page = upload(UNKNOWN.encode())
    erasure.erase(Person.objects.create(name="Ann Lee"), "tests")
    assert not RosterFile.objects.exists()
    reply = operator.post(page, CHOICE, follow=True)
    assert "can no longer be changed" in reply.text and "Ann Lee" not in reply.text


def test_the_command_lists_the_headings_and_takes_a_choice(command):
    with pytest.raises(CommandError, match=r"(?s)“Oppilas”, “Tunnus”, “Palkka”.*--column name=Oppilas"):
        command(UNKNOWN)
    with pytest.raises(CommandError, match=r"(?s)No column has the heading “Nimi”.*“Oppilas”"):
        command(UNKNOWN, "--column", "name=Nimi")
    with pytest.raises(CommandError, match="FIELD is one of: name, first"):
        command(UNKNOWN, "--column", "salary=Palkka")
    assert not leftovers()
    command(UNKNOWN, "--column", "name=oppilas", "--column", "reference=Tunnus")
    command("René,Sales", "--no-header", "--column", "name=1", "--encoding", "cp850", encoding="cp850")
    assert everyone("reference") == [("Ann Lee", "007"), ("René", "")]


def test_the_command_fails_only_if_everything_is_skipped(command):
    assert command("Name,ID\n,1\nTotal,2").endswith(FAILED)
    for _again in range(2):
        assert not command("Name,ID\n,1\nAnn,2").endswith(FAILED)


def test_a_reference_with_its_thousands_marked_is_the_same_person(command):
    command("Name;ID\nAnn Lee;1.001")
    assert "0 added, 0 changed, 1 unchanged" in command("Name;ID\nAnn Lee;1001")


def test_a_roster_brings_addresses_and_a_bad_one_costs_nobody_their_row(command):
    output = command("Name,Email\nAnn,Ann <ann@example.org>\nBo,bo@\nCy,cy@example.org")
    assert "Note: Row 3: Bo: The e-mail address is not valid" in output
    assert "Row 2: Ann: lee@example.org" in command("Name,Email\nAnn,lee@example.org\nCy,")
    assert everyone("email") == [("Ann", "lee@example.org"), ("Bo", ""), ("Cy", "cy@example.org")]
