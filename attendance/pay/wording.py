"""Pay rules, and the steps from a day's stays to its figures, in a manager's words."""

from collections.abc import Iterator
from typing import NamedTuple

from django.utils.translation import gettext as _

from attendance.pay.minutes import Pay, Rules


class Step(NamedTuple):
    label: str
    minutes: int
    why: str = ""
    is_figure: bool = False  # and not a step towards one


def length(minutes: int) -> str:
    words = {"hours": minutes // 60, "minutes": minutes % 60}
    if not words["hours"]:
        return _("%(minutes)d min") % words
    return (_("%(hours)d h %(minutes)d min") if words["minutes"] else _("%(hours)d h")) % words


def describe(rules: Rules) -> Iterator[str]:
    """One sentence for each rule that is on."""
    if rules.round_to:
        yield _rounding(rules)
    if rules.from_shift_start:
        yield _("Time before a shift's start does not count.")
    if rules.break_minutes:
        yield _break(rules)
    if rules.daily_overtime_after is not None:
        yield _daily(rules.daily_overtime_after)
    if rules.weekly_overtime_after is not None:
        yield _weekly(rules.weekly_overtime_after)
    if rules.night_start is not None:
        yield _night(rules)
    if rules.public_holidays:
        yield _("Time on public holidays is counted apart.")


def steps(minutes: int, rules: Rules, pay: Pay) -> Iterator[Step]:
    yield Step(_("Between check-ins and check-outs"), minutes)
    if rules.round_to:
        yield Step(_("Rounding"), pay.rounding, _rounding(rules))
    if rules.from_shift_start:
        yield Step(_("Before the shift's start"), -pay.before_shift)
    if rules.break_minutes:
        punched = _("They were checked out for %(length)s.") % {"length": length(pay.punched_break)}
        yield Step(_("Unpaid break"), -pay.unpaid_break, f"{_break(rules)} {punched}")
    yield Step(_("Paid"), pay.paid, is_figure=True)
    if rules.daily_overtime_after is not None:
        yield Step(_("Past the daily limit"), pay.daily_overtime, _daily(rules.daily_overtime_after))
    if rules.weekly_overtime_after is not None:
        so_far = _("Without daily overtime, the week had %(earlier)s before this day, which adds %(own)s.")
        so_far %= {"earlier": length(pay.earlier_in_week), "own": length(pay.paid - pay.daily_overtime)}
        why = f"{_weekly(rules.weekly_overtime_after)} {so_far}"
        yield Step(_("Past the weekly limit"), pay.weekly_overtime, why)
    yield Step(_("Overtime"), pay.daily_overtime + pay.weekly_overtime, _("Part of the paid time."), True)
    if rules.night_start is not None:
        yield Step(_("Night"), pay.night, _night(rules), True)
    if rules.public_holidays:
        why = _("Paid time from midnight to midnight of a public holiday.")
        yield Step(_("Public holiday"), pay.holiday, why, True)


def _rounding(rules: Rules) -> str:
    return _("Times are rounded to the nearest %(length)s.") % {"length": length(rules.round_to or 0)}


def _break(rules: Rules) -> str:
    words = {"length": length(rules.break_minutes or 0), "limit": length(rules.break_after or 0)}
    return _("A day of over %(limit)s has an unpaid break of %(length)s, less any time checked out.") % words


def _daily(limit: int) -> str:
    return _("Overtime begins after %(limit)s a day.") % {"limit": length(limit)}


def _weekly(limit: int) -> str:
    return _("Overtime begins after %(limit)s a week.") % {"limit": length(limit)}


def _night(rules: Rules) -> str:
    words = {"start": f"{rules.night_start:%H:%M}", "end": f"{rules.night_end:%H:%M}"}
    return _("Night is from %(start)s to %(end)s.") % words
