"""Changing pay rules, and finding those that apply to a person on a date."""

from collections import defaultdict
from dataclasses import fields
from datetime import date, tzinfo
from functools import cached_property
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from attendance.pay.minutes import Rules
from attendance.pay.models import ROUNDING_STEPS, PayRules
from attendance.schedules.models import Closure
from attendance.schedules.rota import about, by_person
from core.accounts import audit
from core.local_time import DAY, LATEST, dates, midnight
from core.web.errors import Refusal
from enrollment.people.models import Group, Membership, MembershipQuerySet

OFF = {field.name: field.default for field in fields(Rules) if field.name not in ("group", "first")}

Member = tuple[int, date, date]  # a group, with the first and last date on which someone was in it


@transaction.atomic
def save(group: Group, first: date, chosen: dict[str, Any], actor: object) -> PayRules:
    """Sets the rules from `first`, replacing any that begin on that date. A rule not in `chosen` is off."""
    chosen = OFF | chosen
    night = chosen["night_start"], chosen["night_end"]
    if night != (None, None) and (None in night or night[0] == night[1]):
        raise Refusal("impossible_rules", _("A night needs a start and a different end."), 409)
    if chosen["round_to"] not in (None, *ROUNDING_STEPS):
        raise Refusal("impossible_rules", _("Round to 5, 6, 10, 15 or 30 minutes."), 409)
    row = PayRules.objects.update_or_create(group=group, first=first, defaults=chosen)[0]
    audit.record(actor, audit.Action.CHANGED_PAY_RULES, detail=f"saved for group {group.pk} from {first}")
    return row


@transaction.atomic
def delete(row: PayRules, actor: object) -> None:
    detail = f"deleted for group {row.group_id} from {row.first}"
    audit.record(actor, audit.Action.CHANGED_PAY_RULES, detail=detail)
    row.delete()


def rules_of(row: PayRules) -> Rules:
    return Rules(row.group.name, row.first, **{name: getattr(row, name) for name in OFF})


def members(rows: MembershipQuerySet, zone: tzinfo) -> dict[int, list[Member]]:
    """Each person's memberships, by their id, the most recently joined first."""
    latest_first = rows.order_by("-since", "-group_id").values_list("person", "group", "since", "until")
    return by_person(
        (
            *(person, group, since.astimezone(zone).date()),
            (until - until.resolution).astimezone(zone).date() if until else LATEST,
        )
        for person, group, since, until in latest_first
    )


class Rulebook:
    """The rules of every group up to a date."""

    def __init__(self, last: date, zone: tzinfo) -> None:
        self.last, self.zone = last, zone
        self._latest_first: dict[int, list[tuple[date, Rules | None]]] = defaultdict(list)
        rows = PayRules.objects.filter(first__lte=last).select_related("group").order_by("-first")
        for row in rows:
            rules = rules_of(row)
            self._latest_first[row.group_id].append((row.first, None if rules.are_off else rules))
        self.in_use = bool(rows)
        self.counts_weeks = any(row.weekly_overtime_after is not None for row in rows)

    def groups_of(self, person_ids: list[int], first: date) -> dict[int, list[Member]]:
        """By person's id, their memberships of groups that have pay rules."""
        rows = Membership.objects.during(midnight(first, self.zone), midnight(self.last + DAY, self.zone))
        return members(rows.filter(about(person_ids), group__in=list(self._latest_first)), self.zone)

    def on(self, day: date, groups: list[Member]) -> Rules | None:
        """A person's rules on that day. If several of their groups have some, the one joined last counts."""
        for group, since, until in groups:
            if since <= day <= until:
                begun = (rules for first, rules in self._latest_first[group] if first <= day)
                if rules := next(begun, None):
                    return rules
        return None

    @cached_property
    def holidays(self) -> set[date]:
        rows = Closure.objects.filter(public_holiday=True).values_list("first", "last")
        return {day for first, last in rows for day in dates(first, last)}
