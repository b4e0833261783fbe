"""Evaluating the gallery, in short time slices so that enrollment never waits behind it."""

import time
from collections.abc import Callable
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from core.jobs.queue import NotYet, Priority, enqueue, job
from core.methods import get_method
from core.web.errors import Unavailable
from enrollment.people.locks import lock_people
from enrollment.people.models import Person
from recognition.gallery import live_matcher
from recognition.lab.cohort import Cohort, latest, usable_methods
from recognition.lab.models import Evaluation
from research.evaluation.held_out import POSE_COUNTS, Faces, Tally, leave_pose_out, train_on_poses
from vision.decisions import Matcher
from vision.faces import POSES
from vision.methods.base import Method

SLICE_SECONDS = 0.5
PEOPLE_PER_SLICE = 25
CONFUSIONS_KEPT = 8


class Trial(NamedTuple):
    method: str
    run: Callable[[Method, Faces, int], Tally]
    argument: int


def plan(evaluation: Evaluation) -> list[Trial]:
    kinds = ((leave_pose_out, POSES), (train_on_poses, POSE_COUNTS))
    return [Trial(name, run, n) for name in evaluation.methods for run, numbers in kinds for n in numbers]


def start_evaluation() -> None:
    names = [method.name for method in usable_methods()]
    live = live_matcher().method.name
    with transaction.atomic():
        Evaluation.objects.all().delete()
        evaluation = Evaluation.objects.create(
            people=len(latest(Person.objects.recognisable())), methods=names, live_method=live
        )
        enqueue(evaluate_gallery, evaluation.pk, priority=Priority.BACKGROUND)


def _give_up(evaluation_id: int) -> None:
    Evaluation.objects.filter(pk=evaluation_id).update(failed=True)


@job(_("Evaluating the gallery"), gave_up=_give_up)
def evaluate_gallery(evaluation_id: int) -> None:
    row = Evaluation.objects.filter(pk=evaluation_id, finished_at=None)
    if not (evaluation := row.first()):
        return
    uncompared = Person.objects.recognisable().filter(pk__gt=evaluation.compared_up_to).order_by("pk")
    if trials := plan(evaluation)[len(evaluation.tallies) :]:
        row.update(tallies=evaluation.tallies + _run_some(evaluation, trials))
    elif people := uncompared[:PEOPLE_PER_SLICE]:
        _find_confusions(evaluation, [person.pk for person in people])
    else:
        row.update(finished_at=timezone.now(), failed=False, compared_up_to=0)
        return
    raise NotYet


def _run_some(evaluation: Evaluation, trials: list[Trial]) -> list[Tally]:
    cohort = Cohort(latest(Person.objects.recognisable().filter(enrolled_at__lte=evaluation.started_at)))
    if cohort.prepare([get_method(name) for name in evaluation.methods], SLICE_SECONDS):
        return []
    deadline = time.monotonic() + SLICE_SECONDS
    method = get_method(trials[0].method)
    faces = cohort.faces(method)
    tallies: list[Tally] = []
    for trial in trials:
        if trial.method != method.name or (tallies and time.monotonic() > deadline):
            break
        tallies.append(trial.run(method, faces, trial.argument))
    return tallies


def _find_confusions(evaluation: Evaluation, people: list[int]) -> None:
    """Each of these people against the whole live gallery."""
    try:
        matcher = live_matcher()
    except Unavailable as error:
        raise NotYet(1) from error
    if matcher.method.name != evaluation.live_method:  # switched meanwhile: the distances would not compare
        with transaction.atomic():
            evaluation.confusions.all().delete()
            Evaluation.objects.filter(pk=evaluation.pk).update(
                live_method=matcher.method.name, compared_up_to=0
            )
        return
    pairs = _closest_pairs(matcher, people)
    with transaction.atomic():
        present = lock_people({pk for pair in pairs for pk in pair})
        still_enrolled = Person.objects.filter(pk__in=present).recognisable_ids()
        if not Evaluation.objects.filter(pk=evaluation.pk).update(compared_up_to=people[-1]):
            return
        for (person, other), distance in pairs.items():
            if still_enrolled >= {person, other}:
                pair = evaluation.confusions.filter(person=person, other=other)
                pair.filter(distance__gt=distance).delete()
                if not pair.exists():
                    evaluation.confusions.create(
                        person_id=person, other_id=other, distance=distance, threshold=matcher.threshold
                    )
        kept = list(evaluation.confusions.values_list("pk", flat=True)[:CONFUSIONS_KEPT])
        evaluation.confusions.exclude(pk__in=kept).delete()


def _closest_pairs(matcher: Matcher, people: list[int]) -> dict[tuple[int, int], float]:
    """The closest pairs of people, by their single closest capture, since one frame can cause a mistake."""
    pairs: dict[tuple[int, int], float] = {}
    for person, samples in Cohort(people).samples(matcher.method).items():
        for sample in samples:
            for other in matcher.without(person).nearest([sample], 1):
                pair = min(person, other.person), max(person, other.person)
                pairs[pair] = min(pairs.get(pair, other.distance), other.distance)
    return dict(sorted(pairs.items(), key=lambda item: item[1])[:CONFUSIONS_KEPT])
