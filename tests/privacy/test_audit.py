import pytest

from core.accounts import audit
from core.accounts.models import AuditEntry
from enrollment import erasure
from enrollment.models import ConsentSettings
from enrollment.people.models import Person


def test_a_former_person_is_found_by_their_number(administrator):
    gone, here = (Person.objects.create(name=name) for name in ("Ada", "Grace"))
    number = gone.pk
    for person in (gone, here):
        audit.record("test", audit.Action.ADDED_PERSON, person.pk)
    erasure.erase(gone, "test")

    def found(text):
        page = administrator.get("/settings/audit", {"person": text}).context["page"]
        return [entry.person_id for entry in page.rows]

    assert (
        found(f"Former person {number}") == found(f"former Person {number}") == found(number) == [number] * 2
    )
    assert found(f"Grace {number}") == found(f"Former person {here.pk}") == found("9" * 30) == []
    assert f"?person=Former%20person%20{number}" in administrator.get("/settings/audit").text


@pytest.mark.parametrize(
    ("stored", "sent", "logged"),
    [
        ("One.\nTwo.", "One.\r\nTwo.", False),
        ("", "", False),
        ("One.\nTwo.", "One.\r\nThree.", True),
        ("One.", "", True),
    ],
)
def test_the_wording_is_logged_only_when_it_changed(administrator, stored, sent, logged):
    ConsentSettings.change(wording=stored)
    form = administrator.get("/settings/privacy").context["form"]
    fields = {field.name: field.value() for field in form if field.value()}
    administrator.post("/settings/privacy", fields | {"wording": sent})
    assert AuditEntry.objects.get().detail == ("privacy, wording" if logged else "privacy")
