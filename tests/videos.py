"""Real clips, and video files made from pictures."""

from fractions import Fraction

import av
import cv2
import numpy as np
from av.video.reformatter import ColorPrimaries

from tests.faces import SHARED
from vision.images import decode

CLIPS = sorted((SHARED / "video").glob("[A-Z]/*"))
BACKS_TURNED = SHARED / "video" / "backs-turned.mp4"
SIZE = (320, 240)


def scene(portrait=None, shift=0, size=SIZE):
    """A frame with the portrait at its left, moved by `shift` pixels; or an empty one."""
    frame = np.full((size[1], size[0], 3), 128, np.uint8)
    if portrait:
        photo = decode(portrait.read_bytes())
        frame[:240, shift : shift + 240] = cv2.resize(photo.region((60, 0, 380, 380)), (240, 240))
    return frame


def write_video(
    path, pictures, rate=10, codec="libx264", times=None, rotation=0, transfer=None, **container_options
):
    """`times` are each picture's seconds. With `rotation`, they are stored turned, as a phone stores them.

    With `transfer`, they are tagged as HDR with that curve.
    """
    with av.open(str(path), "w", container_options=container_options) as container:
        stream = container.add_stream(codec, rate, {"preset": "veryfast", "x265-params": "log-level=none"})
        stream.pix_fmt = "yuvj420p" if codec == "mjpeg" else "yuv420p"
        if times:
            stream.codec_context.time_base = Fraction(1, 1000)
        if rotation:
            stream.set_display_rotation(rotation)
        if transfer:
            stream.codec_context.color_trc = transfer
            stream.codec_context.color_primaries = ColorPrimaries.BT2020
        for number, picture in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(np.rot90(picture, -rotation // 90).copy(), "bgr24")
            if not number:
                stream.width, stream.height = frame.width, frame.height
            if times:
                frame.pts, frame.time_base = round(times[number] * 1000), Fraction(1, 1000)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def visitors(path, *stays, rate=10):
    """A video of (portrait or None, seconds) after one another."""
    pictures = [picture for who, seconds in stays for picture in [scene(who)] * round(seconds * rate)]
    return write_video(path, pictures, rate)
