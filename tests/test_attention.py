"""The list that every app adds to, and its count in the menu."""

import re
from datetime import UTC, datetime, time, timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from attendance import check_ins
from attendance.models import CheckIn
from attendance.schedules.models import Shift
from core.accounts.models import Account
from core.accounts.permissions import Role
from core.backup.models import BackupSettings
from core.models import Job, Site
from devices.kiosks.models import Kiosk, Review
from enrollment.people.models import Person
from integrations.webhooks.models import Delivery, Webhook


@pytest.fixture(autouse=True)
def with_a_worker(db):
    Site.change(worker_seen_at=timezone.now())


def in_menu(client):
    link = re.search(r'<a class="attention".*?</a>', client.get("/people").text, re.S)[0]
    return int(found[1]) if (found := re.search(r">(\d+)<", link)) else 0


def listed(client):
    return [matter.text for matter in client.get("/attention").context["matters"]]


def test_each_role_gets_what_it_can_act_on(logged_in):
    administrator, operator, viewer = map(logged_in, (Role.ADMINISTRATOR, Role.OPERATOR, Role.VIEWER))
    assert (listed(administrator), in_menu(administrator)) == ([], 0)
    now, ada = timezone.now(), Person.objects.create(name="Ada")
    Person.objects.create(name="Twin", held_for=ada)
    Review.objects.create(kind=Review.Kind.UNDECIDED, at=now)
    check_ins.add(ada, "in", now - timedelta(days=3), "forgot to leave", "tests")
    for _job in range(2):
        Job.objects.create(task="gone", priority=1, failed=True)
    Kiosk.issue(name="Gate", paired=True, last_seen_at=now - timedelta(hours=1))
    Kiosk.issue(name="Hall", paired=True, last_seen_at=now)
    Kiosk.issue(name="In its box")
    Delivery.objects.create(webhook=Webhook.objects.create(url="https://hooks.example"), state="failed")
    BackupSettings.change(last_at=now - timedelta(days=9))

    for_operators = {
        "1 new face matches someone who is already enrolled.",
        "1 visit to a kiosk is in doubt.",
        "1 entry lacks its other half or fits no shift.",
        "2 background jobs have failed.",
        "1 kiosk is silent or has no camera: Gate.",
    }
    more = {"1 event has not reached its webhook.", "The last backup is 9 days old."}
    assert (set(listed(administrator)), in_menu(administrator)) == (for_operators | more, 8)
    assert (set(listed(operator)), in_menu(operator)) == (for_operators, 6)
    assert (listed(viewer), in_menu(viewer)) == ([], 0)


def test_a_stay_that_fits_no_shift_counts_until_it_is_accepted(operator):
    day = timezone.localdate() - timedelta(days=3)
    ada = Person.objects.create(name="Ada")
    Shift.objects.create(
        name="Day",
        person=ada,
        weekdays=[*range(1, 8)],
        start=time(9),
        end=time(17),
        first=day,
        cycle_start=day,
    )
    evening = datetime.combine(day, time(17), UTC)
    check_ins.add(ada, "in", evening, "the wrong way", "tests")
    check_ins.add(ada, "out", evening + timedelta(hours=15, minutes=50), "the wrong way", "tests")
    assert in_menu(operator) == 1

    operator.post(reverse("accept-stays"), {"entry": CheckIn.objects.get(direction="in").pk})

    assert in_menu(operator) == 0


def test_other_pages_do_not_search_the_check_ins_again(operator, django_assert_max_num_queries):
    in_menu(operator)
    with django_assert_max_num_queries(40) as made:
        in_menu(operator)

    assert not [query for query in made.captured_queries if "attendance_checkin" in query["sql"]]


def test_a_site_with_no_backup_is_told_after_its_first_week(administrator):
    Account.objects.update(created_at=timezone.now() - timedelta(days=8))

    assert listed(administrator) == ["This site has never been backed up."]
