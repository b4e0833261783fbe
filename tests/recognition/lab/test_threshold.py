import pytest

from recognition.gallery import live_matcher
from tests.faces import COLLINS, HOPPER
from vision.thresholds import Strictness, default_threshold

URL = "/settings/threshold"


def choose(client, level, number="", method="sface"):
    return client.post(URL, {"method": method, "level": level, "number": number}, follow=True)


@pytest.mark.parametrize("level", Strictness)
def test_a_level_replaces_a_number(administrator, enroll, level):
    assert "Enroll someone first" in choose(administrator, "number", "0.3").text
    enroll("Grace", HOPPER)
    choose(administrator, "number", "0.3")
    assert live_matcher().threshold == 0.3
    choose(administrator, level, "left over in the field")
    assert live_matcher().threshold == default_threshold("sface", 1, level)


@pytest.mark.parametrize("number", ["0.95", "-1"])
def test_a_loose_number_is_warned_of_and_never_reaches_a_kiosk(administrator, enroll, number):
    enroll("Grace", HOPPER, HOPPER)
    assert "looser than Lenient" in choose(administrator, "number", number).text
    assert live_matcher().threshold == float(number)
    assert live_matcher(for_kiosk=True).threshold == default_threshold("sface", 1)


@pytest.mark.parametrize(
    ("number", "method"),
    [*((bad, "sface") for bad in ("", "0", "-2", "nan", "inf", "x")), ("3000", "eigenfaces")],
)
def test_a_bad_number_changes_nothing(administrator, enroll, number, method):
    enroll("Grace", HOPPER)
    assert choose(administrator, "number", number, method).context["form"].errors["number"]
    assert live_matcher().threshold == default_threshold("sface", 1)


def test_the_plot_has_this_sites_distances_on_either_side(administrator, enroll):
    assert "No distances yet" in administrator.get(URL).text
    enroll("Grace", HOPPER, HOPPER)
    enroll("Eileen", COLLINS)
    page = administrator.get(URL)
    distances = page.context["distances"]
    assert (len(distances.same), len(distances.other)) == (2, 3)
    assert max(distances.same) < live_matcher().threshold < min(distances.other)
    assert page.text.count('class="rule chosen"') == 1
