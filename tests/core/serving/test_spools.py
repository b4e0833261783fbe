from hypothesis import given
from hypothesis import strategies as st

from core.serving import spools
from core.serving.spools import Spool, make_room


@given(st.lists(st.binary(max_size=40) | st.integers(1, 60)))
def test_bytes_come_out_as_they_went_in(monkeypatch, steps):
    monkeypatch.setattr(spools, "BLOCK_BYTES", 16)
    spool, expected = Spool(), b""
    for step in steps:
        if isinstance(step, bytes):
            spool.write(step)
            expected += step
        else:
            assert spool.read(step) == expected[:step]
            expected = expected[step:]
        assert spool.size == len(expected)


def test_the_oldest_gives_way_once_it_has_had_its_time(monkeypatch):
    monkeypatch.setattr(spools, "room_for_uploads", lambda: 10)
    empty, old, new = Spool(), Spool(), Spool()
    with empty, old, new:
        old.write(bytes(6))
        new.write(bytes(6))
        monkeypatch.setattr(spools, "GRACE_SECONDS", 1000)
        assert not make_room()
        monkeypatch.setattr(spools, "GRACE_SECONDS", 0)
        assert make_room()
    assert [spool.dropped for spool in (empty, old, new)] == [False, True, False]
