from django.utils import timezone

from core.storage import quick_rows
from devices.kiosks.models import Kiosk, OpenAttempt
from enrollment.people.models import Person
from recognition.models import Recognition


def values(row):
    return {field.attname: getattr(row, field.attname) for field in row._meta.concrete_fields}


def test_a_row_is_stored_and_read_as_the_orm_has_it(db):
    person = Person.objects.create(name="Zoë'); --")
    entry = Recognition(
        source_name="100% 'quoted'", person=person, threshold=0.5, box=[1, 2, 3, 4], crop=b"\0\xff"
    )
    quick_rows.insert(entry)

    assert values(entry) == values(Recognition.objects.get()) == values(quick_rows.read(Recognition))
    assert values(quick_rows.read(Person, "WHERE name = %s", person.name)) == values(person)
    assert quick_rows.read(Person, "WHERE name = %s", "Zoë") is None


def test_an_update_changes_only_the_row_that_matches(db):
    kiosk = Kiosk.issue(name="Door")[0]
    one, other = (
        OpenAttempt.objects.create(kiosk=kiosk, expires_at=timezone.now(), progress={}) for _ in "ab"
    )
    changes = {"progress": {"box": None}, "version": 1, "person": None}

    assert quick_rows.update(OpenAttempt, changes, id=one.pk, version=0)
    assert not quick_rows.update(OpenAttempt, changes, id=one.pk, version=0)
    assert dict(OpenAttempt.objects.values_list("pk", "progress")) == {one.pk: {"box": None}, other.pk: {}}
