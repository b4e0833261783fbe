"""The queue of packets between a camera's connection and the tracker. It drops packets to stay current."""

import threading
import time
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

import av

from devices.cameras.problems import CameraError, Problem
from vision.problems import UnusableImageError
from vision.video import RATE, Decoder, Frame

SILENT_SECONDS = 5
UNREADABLE_SECONDS = 30  # some cameras send a keyframe only every 20 seconds
MAX_DELAY_SECONDS = 1
MAX_WAITING_BYTES = 32 * 2**20
TIME_BASE = Fraction(1, 1000)


class Closed(Exception):
    """The camera is no longer wanted."""


class Arrival(NamedTuple):
    packet: av.Packet
    decoder: Decoder
    at: float  # by the monotonic clock


def new_decoder(codec: str, extradata: bytes | None = None) -> Decoder:
    context = av.CodecContext.create(codec, "r")
    assert isinstance(context, av.VideoCodecContext)
    context.extradata = extradata
    return Decoder(context)


class Feed:
    def __init__(self) -> None:
        self.closed = threading.Event()
        self._changed = threading.Condition()
        self.start_over()

    def start_over(self) -> None:
        """For a new connection."""
        with self._changed:
            self._waiting: list[Arrival] = []
            self._needs_keyframe = True
            self._heard_at = self._read_at = time.monotonic()

    def put(self, packet: av.Packet, decoder: Decoder, *, stands_alone: bool = False) -> None:
        """Queues a packet.

        One that `stands_alone`, such as a JPEG, is dropped undecoded if no frame is due.
        """
        with self._changed:
            before, now = self._heard_at, time.monotonic()
            self._heard_at = now
            if stands_alone and int(now * RATE) == int(before * RATE):
                return
            if stands_alone or packet.is_keyframe:  # nothing before it is needed
                self._waiting, self._needs_keyframe = [], False
            elif self._is_behind(now):
                self._waiting, self._needs_keyframe, self._read_at = [], True, now
            if not self._needs_keyframe:
                # Packets are timed by our clock, because a camera's may stand still or jump.
                packet.time_base = TIME_BASE
                packet.pts = packet.dts = int(now / TIME_BASE)
                self._waiting.append(Arrival(packet, decoder, now))
                self._changed.notify()

    def wait(self, seconds: float) -> bool:
        """Whether anything has come."""
        with self._changed:
            return bool(self._changed.wait_for(lambda: self._waiting, seconds))

    def take(self) -> Frame | None:
        """Decode all that has come, and give its newest frame, if one is due."""
        with self._changed:
            taken, self._waiting = self._waiting, []
        newest = None
        for packet, decoder, _at in taken:
            with suppress(av.FFmpegError, UnusableImageError):  # if it lasts, `check` says so
                for frame in decoder.frames(packet):
                    newest, self._read_at = frame, time.monotonic()
        return newest

    def check(self) -> None:
        """A connection calls this often, and ends when it raises."""
        if self.closed.is_set():
            raise Closed
        if time.monotonic() - self._heard_at > SILENT_SECONDS:
            raise CameraError(Problem.SILENT)
        if time.monotonic() - self._read_at > UNREADABLE_SECONDS:
            raise CameraError(Problem.UNREADABLE)

    def _is_behind(self, now: float) -> bool:
        too_much = sum(arrival.packet.size for arrival in self._waiting) > MAX_WAITING_BYTES
        return too_much or any(now - oldest.at > MAX_DELAY_SECONDS for oldest in self._waiting[:1])
