from attendance import check_ins
from attendance.doubts import Doubt
from attendance.models import Device, How, Mode


def doubted(person):
    doubts = [Doubt.ROOM_HIDDEN, Doubt.EARLY_TURN]
    return check_ins.record_at_kiosk(
        person, mode=Mode.BOTH, how=How.FACE, device=Device.objects.create(name="Door"), doubts=doubts
    ).check_in


def listed(api):
    return [row["doubts"] for row in api.get("/api/v1/check-ins").json()["results"]]


def test_a_swap_keeps_the_doubts_and_a_correction_has_none(api, person):
    swapped = check_ins.swap(doubted(person))
    assert listed(api) == [["room_hidden", "early_turn"]]
    check_ins.correct(swapped, "in", swapped.at, "I saw them", "operator")
    assert listed(api) == [[]]


def test_the_page_and_the_download_give_the_doubts_in_words(operator, person):
    doubted(person)
    for path in ("/timesheets/entries", "/timesheets/entries/export"):
        assert b"The room was hidden; The head turned" in operator.get(path).getvalue()


def test_the_api_exempts_a_person_from_the_turn(api, person):
    def patch(**fields):
        return api.patch(f"/api/v1/people/{person.pk}", fields, content_type="application/json").json()

    assert patch(turn_exempt=True)["turn_exempt"] is True
    assert patch(name="Renamed")["turn_exempt"] is True
    assert patch(turn_exempt=False)["turn_exempt"] is False
