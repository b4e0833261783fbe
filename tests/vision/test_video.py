import io
import socket

import av
import numpy as np
import pytest
from av.video.reformatter import ColorTrc
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.faces import HOPPER, PHOTOS, needs_shared
from tests.videos import write_video
from vision import video
from vision.problems import Problem, UnusableImageError
from vision.video import is_video, read_video

KINDS = {
    "h264.mp4": "libx264",
    "hevc.mov": "libx265",
    "h264.mkv": "libx264",
    "vp8.webm": "libvpx",
    "vp9.webm": "libvpx-vp9",
    "h264.avi": "libx264",
    "mpeg4.avi": "mpeg4",
    "mjpeg.avi": "mjpeg",
}


def pictures(count):
    """Red at the top left, and a grey that counts the frames at the bottom right."""
    for number in range(count):
        picture = np.zeros((64, 96, 3), np.uint8)
        picture[:32, :48, 2], picture[32:, 48:] = 255, 4 * number
        yield picture


def read(data, **options):
    return list(read_video(io.BytesIO(data), **options))


def problem_of(data, **options):
    with pytest.raises(UnusableImageError) as raised:
        read(data, **options)
    return raised.value.problem


def number_of(frame):
    return frame.photo.pixels()[40:60, 60:90].mean() / 4


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("videos")
    return {name: write_video(folder / name, pictures(60), 30, KINDS[name]).read_bytes() for name in KINDS}


@pytest.mark.parametrize("name", KINDS)
def test_each_kind_gives_five_frames_a_second_at_their_true_times(files, name):
    frames = read(files[name])

    assert is_video(files[name][: video.HEAD_BYTES])
    assert [int(frame.time * 5 + 0.01) for frame in frames][:10] == list(range(10))
    assert frames[0].duration == pytest.approx(2, abs=0.1)
    assert [number_of(frame) / 30 for frame in frames] == pytest.approx([f.time for f in frames], abs=0.1)


@pytest.mark.parametrize("name", KINDS)
def test_each_kind_is_found_out_when_cut_off(files, name):
    assert problem_of(files[name][: len(files[name]) * 3 // 5]) == Problem.DAMAGED_VIDEO


@pytest.mark.parametrize("rotation", [90, 180, -90])
def test_a_phone_s_turned_video_is_upright(tmp_path, rotation):
    [frame] = read(write_video(tmp_path / "a.mov", pictures(1), rotation=rotation).read_bytes())

    assert np.abs(frame.photo.pixels().astype(int) - next(pictures(1))).mean() < 8


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv"])
def test_a_variable_rate_keeps_its_times(tmp_path, name):
    times = [0, 0.02, 0.04, 0.5, 3, 3.01, 4.4]

    frames = read(write_video(tmp_path / name, pictures(7), times=times).read_bytes())

    assert [frame.time for frame in frames] == pytest.approx([0, 0.5, 3, 4.4], abs=0.05)


@pytest.mark.parametrize(
    ("transfer", "signal"),
    [(ColorTrc.ARIB_STD_B67, (111, 137, 156)), (ColorTrc.SMPTE2084, (105, 117, 127))],
)
def test_hdr_gives_the_colours_of_an_ordinary_video(tmp_path, transfer, signal):
    """`signal` is what FFmpeg's zscale makes of the skin colour below."""
    picture = np.full((64, 96, 3), signal, np.uint8)
    path = write_video(tmp_path / "hdr.mov", [picture] * 2, transfer=transfer)

    colour = read(path.read_bytes())[0].photo.pixels().mean((0, 1))

    assert colour == pytest.approx((120, 150, 200), abs=8)


@pytest.mark.parametrize("name", ["late.mkv", "late.mp4"])
def test_a_part_of_a_longer_recording_is_timed_from_its_own_start(tmp_path, name):
    times = [100 + number / 10 for number in range(20)]

    frames = read(write_video(tmp_path / name, pictures(20), times=times).read_bytes(), max_seconds=30)

    assert (frames[0].time, frames[-1].time, frames[0].duration) == pytest.approx((0, 1.8, 2), abs=0.15)


def test_limits(files, tmp_path, monkeypatch):
    assert problem_of(files["h264.mp4"], max_seconds=1) == Problem.VIDEO_TOO_LONG
    # A browser's recording does not say how long it is.
    endless = write_video(tmp_path / "a.webm", pictures(60), 10, "libvpx", live="1").read_bytes()
    assert read(endless)[-1].duration is None
    assert problem_of(endless, max_seconds=2) == Problem.VIDEO_TOO_LONG
    wide = write_video(tmp_path / "a.mp4", [np.zeros((16, 4112, 3), np.uint8)]).read_bytes()
    assert problem_of(wide) == Problem.VIDEO_TOO_LARGE
    monkeypatch.setattr(video, "MAX_PACKET_RATE", 2)
    assert problem_of(files["h264.mp4"]) == Problem.VIDEO_TOO_LONG
    monkeypatch.setattr(video, "MAX_VIDEO_BYTES", 100)
    assert problem_of(files["h264.mp4"]) == Problem.VIDEO_TOO_LARGE


def test_sound_alone_is_no_video(tmp_path):
    with av.open(str(path := tmp_path / "a.mp4"), "w") as container:
        stream = container.add_stream("aac", 8000, layout="mono")
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 8000), np.float32), "fltp", "mono")
        silence.sample_rate = 8000
        container.mux(stream.encode(silence) + stream.encode())

    assert problem_of(path.read_bytes()) == Problem.NOT_A_VIDEO


@pytest.mark.parametrize(
    ("suffix", "codec"),
    [*((suffix, "libx264") for suffix in ("ts", "m2ts", "flv", "h264", "mpg")), ("wmv", "wmv2")],
)
def test_another_format_is_refused_as_a_video_and_not_as_an_image(tmp_path, suffix, codec):
    data = write_video(tmp_path / f"clip.{suffix}", pictures(3), 25, codec).read_bytes()

    assert is_video(data)
    assert problem_of(data) == Problem.NOT_A_VIDEO


def test_an_upload_cannot_point_at_another_file_or_an_address(files, tmp_path):
    (other := tmp_path / "other.mp4").write_bytes(files["h264.mp4"])
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        for target in (other, f"http://127.0.0.1:{listener.getsockname()[1]}/a.mp4"):
            for text in (
                f"ffconcat version 1.0\nfile '{target}'\n",
                f"#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n{target}\n#EXT-X-ENDLIST\n",
            ):
                assert problem_of(text.encode()) == Problem.NOT_A_VIDEO
                assert problem_of(files["h264.mp4"][:12] + text.encode()) == Problem.DAMAGED_VIDEO
        with pytest.raises(BlockingIOError):
            listener.accept()


@needs_shared
def test_no_photo_is_taken_for_a_video():
    assert not any(is_video(path.read_bytes()) for path in [HOPPER, *PHOTOS.glob("*/*")])


@settings(max_examples=150)
@given(
    st.sampled_from(list(KINDS)), st.lists(st.tuples(st.floats(0, 0.999), st.integers(0, 255)), max_size=30)
)
def test_any_damage_gives_rising_frames_or_a_reason(files, name, damage):
    data = bytearray(files[name])
    for place, value in damage:
        data[int(place * len(data))] = value
    try:
        times = [frame.time for frame in read(bytes(data))]
    except UnusableImageError:
        return
    assert times and times == sorted(times)
