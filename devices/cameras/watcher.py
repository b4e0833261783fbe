"""Watches one camera, with one thread for the connection and one for tracking its frames."""

import logging
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from core.address_guard import RefusedAddress
from devices.cameras.models import Camera
from devices.cameras.problems import CameraError, Problem
from devices.cameras.streams import http, rtsp
from devices.cameras.streams.feed import Closed, Feed
from recognition.pictures import data_url
from vision.cores import CORES
from vision.decisions import Matcher
from vision.faces import Box
from vision.images import Photo
from vision.tracking import Area, Tracker, Visit
from vision.tracking.tracker import OUT_OF_VIEW

logger = logging.getLogger(__name__)

RETRY_SECONDS = 2
PASSWORD_RETRY_SECONDS = 60  # cameras lock an account after a few quick misses
NICENESS = 10
PREVIEW_SIDE = 960

_cores = threading.Semaphore(CORES)


class Watcher:
    """Its runner keeps `camera` and `matcher` up to date. `record` gets the tracker and the ended visits."""

    def __init__(
        self, camera: Camera, matcher: Matcher, record: Callable[[Camera, Tracker, list[Visit]], None]
    ) -> None:
        self.camera, self.matcher, self._record = camera, matcher, record
        self._feed, self._tracker = Feed(), Tracker(matcher)
        self._failure: tuple[str, float] = "", 0.0  # the last problem, and when
        self._frame_at = 0.0
        self._shown: tuple[Photo, list[tuple[Box, int | None]]] | None = None
        self._looking = threading.Thread(target=self._keep_looking, name="camera", daemon=True)
        self._looking.start()
        threading.Thread(target=self._stay_connected, name="stream", daemon=True).start()

    @property
    def state(self) -> dict[str, Any]:
        """The fields of its row that tell how it is doing."""
        problem, failed_at = self._failure
        streaming = self._frame_at > failed_at
        return {"streaming": streaming, "problem": "" if streaming else problem}

    def preview(self) -> dict[str, Any] | None:
        if not (shown := self._shown):
            return None
        photo, faces = shown
        return {
            "picture": data_url(photo, PREVIEW_SIDE),
            "width": photo.width,
            "height": photo.height,
            "faces": [{"box": list(box), "person": person} for box, person in faces],
        }

    def stop(self) -> None:
        self._feed.closed.set()

    def join(self, seconds: float) -> None:
        """Waits until the visits that were in view are recorded."""
        self._looking.join(seconds)

    def _stay_connected(self) -> None:
        with suppress(Closed):
            while True:
                problem = self._receive()
                if problem != self.state["problem"]:
                    logger.warning("The %s is down. %s", self.camera, problem.label)
                self._failure = problem, time.monotonic()
                if self._feed.closed.wait(
                    PASSWORD_RETRY_SECONDS if problem is Problem.PASSWORD else RETRY_SECONDS
                ):
                    return

    def _receive(self) -> Problem:
        address = self.camera.address
        self._feed.start_over()
        try:
            (rtsp if address.startswith("rtsp") else http).receive(address, self._feed)
        except Closed:
            raise
        except CameraError as error:
            return error.problem
        except RefusedAddress:
            return Problem.REFUSED_ADDRESS
        except Exception as error:  # its text may quote the address
            logger.error("Reading the %s raised %s.", self.camera, type(error).__name__)
        return Problem.FAULT

    def _keep_looking(self) -> None:
        if hasattr(os, "nice"):  # kiosks come first; on Linux this lowers only this thread
            os.nice(NICENESS)
        while not self._feed.closed.is_set():
            try:
                self._look()
            except Exception:
                logger.exception("Looking at the %s failed.", self.camera)
                self._failure, self._tracker = (Problem.FAULT, time.monotonic()), Tracker(self.matcher)
                self._feed.closed.wait(RETRY_SECONDS)
        self._finish()

    def _look(self) -> None:
        frame, ended, tracker = None, [], self._tracker
        if (area := Area(*(side / 100 for side in self.camera.area))) != tracker.area:
            self._finish()  # the tracker would not look again at what stands still
            tracker.area = area
        if self._feed.wait(0.5):
            with _cores:
                if frame := self._feed.take():
                    tracker.matcher = self.matcher
                    ended = tracker.see(frame.photo, frame.time)
        if frame:
            self._frame_at = frame.time
            self._shown = frame.photo, [(visit.box, visit.person) for visit in tracker.in_view]
            if ended or tracker.in_view:
                self._record(self.camera, tracker, ended)
        elif self._shown and time.monotonic() - self._frame_at > OUT_OF_VIEW:
            self._finish()

    def _finish(self) -> None:
        self._shown = None
        if ended := self._tracker.finish():
            self._record(self.camera, self._tracker, ended)
