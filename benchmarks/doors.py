"""Busy door cameras on loopback: 720p H.264 at 15 frames a second, through a real RTSP server."""

import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from fractions import Fraction
from functools import cache
from io import BytesIO
from itertools import count

import av
import cv2
import numpy as np
import psutil

from benchmarks.frames import SCENES
from devices.cameras.addresses import with_login
from tests.devices.cameras.servers import PASSWORD, USER, RtspServer
from tests.faces import head_pose
from tests.running import RunningSite
from vision.images import Pixels, decode

SIZE, FPS = (1280, 720), 15
WALKERS = (1, 2)  # of the Head Pose people
VISIT_FRAMES, GAP_FRAMES = 4 * FPS, 4 * FPS  # someone is in view half of the time
TURN_FRAMES = VISIT_FRAMES + GAP_FRAMES
PANS = (30, 15, 0, -15, -30)

ADD_CAMERAS = """
from devices.cameras.models import Camera
for name, address in {cameras}.items():
    Camera.objects.update_or_create(name=name, defaults={{"address": address, "job": "in"}})
"""


@cache
def film() -> bytes:
    """Each walker crosses the picture, coming closer and turning. It has a sensor's noise, at 2 Mbit/s."""
    room = np.asarray(cv2.resize(decode(SCENES[0].read_bytes()).pixels(), SIZE), np.uint8)
    noise = np.random.default_rng(0).integers(0, 7, (7, *room.shape), np.uint8)
    with av.open(file := BytesIO(), "w", format="mp4") as output:
        options = {"preset": "superfast", "bf": "0", "g": str(2 * FPS), "b": "2M"}
        stream = output.add_stream("libx264", FPS, options, width=SIZE[0], height=SIZE[1])
        for index in range(len(WALKERS) * TURN_FRAMES):
            turn, step = divmod(index, TURN_FRAMES)
            scene = _with_walker(room, WALKERS[turn], step - GAP_FRAMES) if step >= GAP_FRAMES else room
            pixels = np.asarray(cv2.add(scene, noise[index % len(noise)]), np.uint8)
            output.mux(stream.encode(av.VideoFrame.from_ndarray(pixels, "bgr24")))
        output.mux(stream.encode())
    return file.getvalue()


def _with_walker(room: Pixels, head: int, step: int) -> Pixels:
    share = step / VISIT_FRAMES
    photo = decode(head_pose(head, 2, PANS[int(share * len(PANS))]).read_bytes())
    pixels, scene = photo.pixels(0.7 + 0.5 * share), room.copy()
    x, y = int(100 + 600 * share), int(100 + 150 * share)
    scene[y : y + pixels.shape[0], x : x + pixels.shape[1]] = pixels
    return scene


class Doors:
    """`entered` holds, for each camera's name, when the first frame of each visit was sent."""

    def __init__(self, server: RtspServer, cameras: int) -> None:
        self.entered: dict[str, list[float]] = {f"door{number}": [] for number in range(cameras)}
        self.stopping, self._server = threading.Event(), server

    def publish(self, name: str, first: int) -> None:
        options = {"rtsp_transport": "tcp"}
        with (
            av.open(BytesIO(film()), "r") as source,
            av.open(self._server.url(name), "w", "rtsp", options) as output,
        ):
            stream = output.add_stream_from_template(source.streams.video[0])
            packets = [(bytes(each), each.is_keyframe) for each in source.demux() if each.size]
            start = time.perf_counter()
            for sent in count():
                if self.stopping.wait(start + sent / FPS - time.perf_counter()):
                    return
                data, is_keyframe = packets[(first + sent) % len(packets)]
                if (first + sent) % TURN_FRAMES == GAP_FRAMES:
                    self.entered[name].append(time.perf_counter())
                packet = av.Packet(data)
                packet.stream, packet.time_base, packet.is_keyframe = stream, Fraction(1, FPS), is_keyframe
                packet.pts = packet.dts = sent
                output.mux(packet)


@contextmanager
def door_cameras(site: RunningSite, cameras: int) -> Iterator[Doors]:
    """Their visits are spread evenly over time."""
    film()
    with closing(RtspServer(site.folder).start()) as server, ExitStack() as stack:
        doors = Doors(server, cameras)
        for number, name in enumerate(doors.entered):
            thread = threading.Thread(target=doors.publish, args=[name, number * TURN_FRAMES // cameras])
            thread.start()
            stack.callback(thread.join)
        stack.callback(doors.stopping.set)
        addresses = {name: with_login(server.url(name), USER, PASSWORD) for name in doors.entered}
        site.command("shell", "--no-imports", "-c", ADD_CAMERAS.format(cameras=addresses))
        yield doors


def cameras_process(site: RunningSite) -> psutil.Process:
    """Of the server's children, the one with the most threads."""
    return max(psutil.Process(site.server.pid).children(), key=lambda child: child.num_threads())
