"""What an operator does on a person's page."""

from core.jobs.runner import run_pending
from enrollment import strays
from enrollment.models import State


def accept_strays(person, replace=False):
    waiting = list(person.captures.filter(state=State.STRAY).values_list("pk", flat=True))
    strays.decide(person, waiting, waiting, "a test", replace=replace)
    run_pending()
    person.refresh_from_db()
    return person


def states(person):
    return [capture.state for capture in person.captures.all()]
