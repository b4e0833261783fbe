from django.urls import reverse
from django.utils import timezone

from attendance import check_ins
from attendance.schedules import changes as shifts
from attendance.schedules.models import EVERY_DAY, Shift
from core.backup.models import BackupSettings
from devices.kiosks import pairing
from devices.kiosks.models import Kiosk
from enrollment.people.models import Person


def ticked(client):
    return [done for _step, done in client.get("/start").context["steps"]]


def test_each_step_ticks_itself_and_the_list_then_leaves_the_menu(administrator):
    kiosk = Kiosk.issue(name="Not paired yet")[0]
    today = timezone.localdate()
    steps = [
        lambda: Person.objects.create(name="Ada"),
        lambda: Person.objects.update(enrolled_at=timezone.now()),
        lambda: pairing.pair(kiosk, "tests"),
        lambda: shifts.add(
            Shift(name="Day", person=Person.objects.get(), weekdays=EVERY_DAY, first=today), "tests"
        ),
        lambda: BackupSettings.change(folder="/backups"),
    ]
    for done, step in enumerate(steps):
        assert ticked(administrator) == [number < done for number in range(5)]
        assert administrator.get("/").url == "/start"
        step()

    assert all(ticked(administrator))
    assert "Getting started" not in administrator.get("/people").text


def test_a_site_opens_on_today_for_operators_and_once_it_is_in_use(administrator, operator):
    assert operator.get("/").url == reverse("today")
    check_ins.add(Person.objects.create(name="Ada"), "in", timezone.now(), "at the desk", "tests")

    assert administrator.get("/").url == reverse("today")
    assert "Getting started" in administrator.get("/people").text
    administrator.post("/start")
    assert "Getting started" not in administrator.get("/people").text
