from dataclasses import replace

import pytest

from research.evaluation.datasets import Layout, open_dataset
from research.evaluation.pose import split_in_half
from research.evaluation.trials import default_matcher, enroll_shots, probe_shots
from research.fitting.cross_validate import cross_validate
from tests.faces import ORL, needs_shared
from tests.vision.samples import method
from vision.thresholds import Strictness


@needs_shared
@pytest.mark.long
def test_nobodys_faces_move_the_threshold_that_judges_them():
    sface = method("sface")
    to_enroll, to_probe = split_in_half(open_dataset(ORL, Layout.ORL))
    enrolled = enroll_shots(sface, to_enroll)
    trials = probe_shots(default_matcher(sface, enrolled), to_probe)
    # Person 0 is given person 2's face, which tightens any threshold that is fitted on the even half.
    double = next(trial.sample for trial in trials if trial.shot.person == 2)
    spoilt = [replace(trial, sample=double) if trial.shot.person == 0 else trial for trial in trials]

    clean, changed = (
        cross_validate(sface, {"ORL": (enrolled, each)})["ORL", Strictness.BALANCED]
        for each in (trials, spoilt)
    )

    def named(scores, half):
        judged = [t for t in scores.members if t.shot.person % 2 == half and t.shot.person]
        return sum(trial.decision.person == trial.shot.person for trial in judged)

    assert len(clean.members) == len(clean.strangers) == 200
    assert named(changed, 0) == named(clean, 0) >= 90
    assert named(changed, 1) < named(clean, 1)
