"""The one way from a video to upright, timed frames."""

import math
import re
from collections import deque
from collections.abc import Generator, Iterator
from typing import IO, NamedTuple

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from vision.hdr import ordinary_colours
from vision.images import Photo
from vision.problems import Problem, UnusableImageError

MAX_VIDEO_BYTES = 4 * 2**30
MAX_SECONDS = 2 * 60 * 60
SHORT_SECONDS = 30  # for a video that is read during the request: a head turn, or a pan across a class
MAX_SIDE = 4096
MAX_PACKET_RATE = 1000  # a second, on average: slow motion with sound stays under half of this
RATE = 5  # frames a second
HEAD_BYTES = 12

# FFmpeg never guesses the format, so a playlist is not read as one. None of these three opens other files.
FORMATS = {
    "mov": re.compile(rb"....(ftyp(?!he[iv]|avi|m[is]f1)|moov|mdat|wide|free|skip)", re.DOTALL),
    "matroska": re.compile(rb"\x1a\x45\xdf\xa3"),
    "avi": re.compile(rb"RIFF....AVI ", re.DOTALL),
}
# Known so as to be refused as videos, not as images: MPEG-TS and AVCHD, MPEG, bare H.264, WMV, FLV and Ogg.
OTHER_FORMATS = re.compile(
    rb"(.{4})?G@[\0\x11].\0[\0B]|\0\0\x01\xba|\0\0\0\x01|0&\xb2u|FLV\x01|OggS", re.DOTALL
)
CODECS = (
    *("h264", "hevc", "vp8", "vp9", "libdav1d", "mjpeg", "mpeg4", "mpeg2video", "mpeg1video", "h263"),
    *("msmpeg4v2", "msmpeg4", "prores", "dvvideo", "ffv1", "huffyuv", "rawvideo", "png"),
)
DECODER_OPTIONS = {"codec_whitelist": ",".join(CODECS), "max_pixels": str(MAX_SIDE**2), "threads": "1"}

MISSING_SECONDS = 0.5  # a file that ends this much earlier than it says is cut off
BAD_SHARE = 0.02  # of its packets; a recorder's occasional glitch is passed over


class Frame(NamedTuple):
    time: float  # seconds from the start
    photo: Photo
    duration: float | None = None  # of the whole video, if it says


def is_video(head: bytes) -> bool:
    """Whether a file that begins with these `HEAD_BYTES` is meant for `read_video`."""
    return any(signature.match(head) for signature in (*FORMATS.values(), OTHER_FORMATS))


def read_video(
    file: IO[bytes], rate: float = RATE, max_seconds: float = MAX_SECONDS
) -> Generator[Frame, None, None]:
    """At most `rate` frames for each second of a file that can seek.

    Raises `UnusableImageError`, which for a file that is cut off comes after its last frame.
    """
    try:
        with _open(file) as container:
            yield from _read(container, rate, max_seconds)
    except av.FFmpegError as error:
        raise UnusableImageError(Problem.DAMAGED_VIDEO) from error


def _open(file: IO[bytes]) -> InputContainer:
    if file.seek(0, 2) > MAX_VIDEO_BYTES:
        raise UnusableImageError(Problem.VIDEO_TOO_LARGE)
    file.seek(0)
    head = file.read(HEAD_BYTES)
    file.seek(0)
    for name, signature in FORMATS.items():
        if signature.match(head):
            options = DECODER_OPTIONS | {"protocol_whitelist": "none"}
            return av.open(file, "r", format=name, options=options, metadata_errors="replace")
    raise UnusableImageError(Problem.NOT_A_VIDEO if head else Problem.EMPTY_FILE)


def _read(container: InputContainer, rate: float, max_seconds: float) -> Iterator[Frame]:
    stream = container.streams.best("video")
    if not isinstance(stream, av.VideoStream) or not stream.codec_context:
        raise UnusableImageError(Problem.NOT_A_VIDEO)
    start = (container.start_time or 0) / av.time_base
    duration = _duration(container, stream, start)
    if (duration or 0) > max_seconds:
        raise UnusableImageError(Problem.VIDEO_TOO_LONG)
    decoder = Decoder(stream.codec_context, rate, float(stream.sample_aspect_ratio or 1))
    count, reached = 0, 0.0
    for count, packet in enumerate(container.demux(), 1):
        if packet.dts is not None and packet.time_base:
            reached = max(reached, float((packet.dts + (packet.duration or 0)) * packet.time_base) - start)
        if reached > max_seconds + 1 or count > MAX_PACKET_RATE * (reached + 10):
            raise UnusableImageError(Problem.VIDEO_TOO_LONG)
        if packet.stream is stream:
            if container.format.name == "avi":  # AVI has no presentation times, and FFmpeg's are a guess
                packet.pts = None
            for time, photo, _ in decoder.frames(packet):
                reached = max(reached, time - start)
                yield Frame(max(time - start, 0), photo, duration)
    cut_off = max(reached, decoder.latest - start) < (duration or 0) - MISSING_SECONDS
    if cut_off or decoder.latest == -math.inf or decoder.failures > BAD_SHARE * count:
        raise UnusableImageError(Problem.DAMAGED_VIDEO)


def _duration(container: InputContainer, stream: av.VideoStream, start: float) -> float | None:
    if container.format.name == "avi" and stream.time_base:  # FFmpeg shortens a cut-off AVI's duration to fit
        return float(stream.frames * stream.time_base) or None
    stated = (container.duration or 0) / av.time_base
    # A part of a longer recording may state the time at which it ends.
    return (stated - start if 0 < start < stated else stated) or None


class Decoder:
    """Turns packets into the first frame of each 1/`rate` seconds, upright and with square pixels."""

    def __init__(self, codec: av.VideoCodecContext, rate: float = RATE, pixel_width: float = 1) -> None:
        if codec.name not in CODECS:
            raise UnusableImageError(Problem.NOT_A_VIDEO)
        if max(codec.width, codec.height) > MAX_SIDE:
            raise UnusableImageError(Problem.VIDEO_TOO_LARGE)
        codec.options, codec.thread_count = dict(DECODER_OPTIONS), 1
        self.latest = -math.inf  # the time of the last frame that was decoded
        self.failures = 0  # since the first good frame: a recording may begin between key frames
        self._codec, self._rate, self._pixel_width = codec, rate, min(max(pixel_width, 0.5), 2)
        self._covered: deque[int] = deque(maxlen=16)
        self._reformatter = VideoReformatter()

    def frames(self, packet: av.Packet) -> Iterator[Frame]:
        self._skip_if_unneeded(packet)
        try:
            decoded = self._codec.decode(packet)
        except av.InvalidDataError:
            self.failures += self.latest > -math.inf
            return
        for frame in decoded:
            self.failures += frame.is_corrupt
            if frame.best_effort_timestamp is None or not packet.time_base:
                continue
            time, before = float(frame.best_effort_timestamp * packet.time_base), self.latest
            self.latest = max(time, before)
            if before == -math.inf or self._slot(time) > self._slot(before):
                yield Frame(time, self._upright(frame))

    def _slot(self, time: float) -> int:
        return math.floor(time * self._rate + 0.01)

    def _skip_if_unneeded(self, packet: av.Packet) -> None:
        """Skips H.264's non-reference frames in a time slot that has its frame.

        That saves a third of the work.
        """
        if self._codec.name == "h264" and packet.pts is not None and packet.time_base:
            slot = self._slot(float(packet.pts * packet.time_base))
            self._codec.skip_frame = "NONREF" if slot in self._covered else "DEFAULT"
            self._covered.append(slot)

    def _upright(self, frame: av.VideoFrame) -> Photo:
        if max(frame.width, frame.height) > MAX_SIDE:
            raise UnusableImageError(Problem.VIDEO_TOO_LARGE)
        width = max(round(frame.width * self._pixel_width), 1)
        pixels = self._reformatter.reformat(frame, width, frame.height, "bgr24", threads=1).to_ndarray()
        pixels = ordinary_colours(np.asarray(pixels, np.uint8), frame.color_trc, frame.color_primaries)
        return Photo(np.ascontiguousarray(np.rot90(pixels, round(frame.rotation / 90))))
