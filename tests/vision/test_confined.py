import os

import pytest

from vision import confined

MEMORY = 100 * 10**6


def test_a_result_or_an_error_comes_back():
    assert confined.call(bytes.upper, b"a" * 10**6, memory=MEMORY) == b"A" * 10**6
    with pytest.raises(ValueError, match="seven"):
        confined.call(int, "seven", memory=MEMORY)


def test_a_reader_that_is_greedy_or_dies_is_stopped():
    with pytest.raises(confined.StoppedError):
        confined.call(os.urandom, 10 * MEMORY, memory=MEMORY)
    with pytest.raises(confined.StoppedError):
        confined.call(os.abort, memory=MEMORY)


def test_a_reader_that_hangs_is_stopped(monkeypatch):
    monkeypatch.setattr(confined, "MAX_SECONDS", 0.1)
    with pytest.raises(confined.StoppedError):
        confined.call(sum, range(10**12), memory=MEMORY)
