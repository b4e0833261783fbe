from typing import Any

from django.dispatch import receiver
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from attendance import signals as attendance
from attendance.models import AttendanceSettings, CheckIn, Direction, How
from attendance.reports.timesheets import Period
from core.accounts.access import AccountRequest
from core.accounts.permissions import Can
from core.local_time import DAY
from core.signals import rehearse_check_in
from core.web.attention import Matter
from devices.kiosks import attempts, reviews
from devices.kiosks.models import Kiosk, OpenAttempt, Pin, Review
from devices.kiosks.review_views import visible_reviews
from enrollment import signals
from enrollment.people.models import Person
from recognition.models import Recognition


@receiver(signals.activation_changed)
def forget_deactivated(person: Person, **kwargs: Any) -> None:
    attempts.forget(person.pk)


@receiver(attendance.stored)
def follow_swaps(check_ins: list[CheckIn], **kwargs: Any) -> None:
    for check_in in check_ins:
        if check_in.replaces_id and check_in.doubts:
            reviews.follow_swap(check_in)


@receiver(rehearse_check_in)
def rehearse(**kwargs: Any) -> None:
    for model in (Kiosk, OpenAttempt, Pin, Review, Recognition, AttendanceSettings, CheckIn):
        model.objects.order_by("pk").values("pk").last()
    # The ids are explicit, because PostgreSQL's sequences are not rolled back.
    [nobody] = Person.objects.bulk_create([Person(pk=-1)])
    CheckIn.objects.create(pk=-1, person=nobody, direction=Direction.IN, at=timezone.now(), how=How.PIN)


@receiver(attendance.collect_unsettled)
def doubts_to_review(request: AccountRequest, period: Period, **kwargs: Any) -> Matter | None:
    # The last workday's night shift ends on the day after.
    waiting = visible_reviews(request).waiting().filter(at__gte=period.begins, at__lt=period.ends + DAY / 2)
    if not (count := waiting.count()):
        return None
    text = ngettext("%(count)d doubt waits for review.", "%(count)d doubts wait for review.", count)
    return Matter(text % {"count": count}, reverse("to-review"), _("Review"), count)


@receiver(attendance.collect_unsettled)
def kiosks_with_unsent_visits(request: AccountRequest, period: Period, **kwargs: Any) -> Matter | None:
    silent = Kiosk.objects.filter(paired=True, last_seen_at__gte=period.begins, last_seen_at__lt=period.ends)
    count = sum(not kiosk.is_alive for kiosk in silent) if request.user.can[Can.WATCH_SITE] else 0
    if not count:
        return None
    text = ngettext(
        "%(count)d kiosk fell silent in this period, and may hold visits that it has not sent.",
        "%(count)d kiosks fell silent in this period, and may hold visits that they have not sent.",
        count,
    )
    return Matter(text % {"count": count}, reverse("kiosks"), _("See the kiosks"), count)
