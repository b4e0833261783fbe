import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from research.evaluation.rates import measure_rate


@given(st.lists(st.booleans(), min_size=1))
def test_one_trial_for_each_person_gives_wilsons_interval(outcomes):
    rate = measure_rate(enumerate(outcomes))
    reference = binomtest(sum(outcomes), len(outcomes)).proportion_ci(method="wilson")
    assert (rate.low, rate.high) == pytest.approx(tuple(reference), abs=1e-4)


def test_errors_that_all_come_from_one_person_widen_it():
    spread = measure_rate((trial % 10, trial < 10) for trial in range(100))
    bunched = measure_rate((trial // 10, trial < 10) for trial in range(100))
    assert spread.rate == bunched.rate == 0.1
    assert bunched.high > 2 * spread.high


def test_no_trials_give_no_rate():
    assert measure_rate([]).rate is None
