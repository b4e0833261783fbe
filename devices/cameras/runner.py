"""Runs the cameras that this process can claim."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

from django.db import Error as DatabaseError
from django.db import connection, connections

from core.jobs.queue import nudge, without_nudges
from core.storage.durability import without_waiting_for_disk
from core.web.errors import Refusal, Unavailable
from devices.cameras import previews
from devices.cameras.leases import Leases
from devices.cameras.models import Camera
from devices.cameras.recording import Recorder
from devices.cameras.watcher import Watcher
from recognition.gallery import live_matcher
from recognition.models import GalleryState
from vision.model_files import ModelFilesError
from vision.tracking import Tracker, Visit

logger = logging.getLogger(__name__)

ROUND_SECONDS = 0.3
REST_SECONDS = 2


class Runner:
    def __init__(self, names: list[str] | None = None, wake_worker: Callable[[], None] = nudge) -> None:
        self._leases, self._wake_worker = Leases(names), wake_worker
        self._watchers: dict[int, Watcher] = {}
        self._keep_unknown = False
        # One thread writes for all cameras. It is started here so that it keeps the normal priority: a
        # low-priority thread that held the database's lock would hold up the kiosks.
        self._writer = ThreadPoolExecutor(1, "camera-writer")
        self._writer.submit(connections.close_all)

    def run(self, wait_for_stop: Callable[[float], bool]) -> None:
        pause = 0.0
        try:
            while not wait_for_stop(pause):
                try:
                    self._round()
                    pause = ROUND_SECONDS
                except (DatabaseError, Unavailable, ModelFilesError) as error:
                    logger.error("The cameras are waiting: %s", error)
                    connection.close()
                    pause = REST_SECONDS
        finally:
            self._stop()

    @without_waiting_for_disk()
    def _round(self) -> None:
        state = GalleryState.load()
        matcher, self._keep_unknown = live_matcher(state, for_kiosk=True), state.keep_unknown_faces
        if self._leases.are_due:
            self._leases.renew_and_claim()
        held = {camera.pk: camera for camera in self._leases.held}
        for pk, watcher in list(self._watchers.items()):
            if pk not in held or _basis(held[pk]) != _basis(watcher.camera):
                self._watchers.pop(pk).stop()
        for pk, camera in held.items():
            if pk not in self._watchers:
                self._watchers[pk] = Watcher(camera, matcher, partial(self._record, Recorder(camera)))
            watcher = self._watchers[pk]
            watcher.camera, watcher.matcher = camera, matcher
            if (doing := watcher.state) != {name: getattr(camera, name) for name in doing}:
                self._leases.held.filter(pk=pk).update(**doing)
        for viewer in previews.waiting():
            if viewer.camera_id in held and (preview := self._watchers[viewer.camera_id].preview()):
                previews.send(viewer, preview)

    def _record(self, recorder: Recorder, camera: Camera, tracker: Tracker, ended: list[Visit]) -> None:
        self._writer.submit(self._write, recorder, camera, tracker, ended).result()

    def _write(self, recorder: Recorder, camera: Camera, tracker: Tracker, ended: list[Visit]) -> None:
        if not self._leases.are_current:  # another process may have the camera by now
            return
        try:
            with without_nudges():
                news = recorder.write(
                    camera, tracker, ended, self._keep_unknown and camera.keep_unknown_faces
                )
        except (DatabaseError, Refusal) as error:
            logger.error("A visit to the %s was not stored: %s", camera, error)
            connection.close()
        else:
            if news:
                self._wake_worker()

    def _stop(self) -> None:
        for watcher in self._watchers.values():
            watcher.stop()
        for watcher in self._watchers.values():
            watcher.join(REST_SECONDS)
        self._writer.submit(connections.close_all)
        self._writer.shutdown()
        with suppress(DatabaseError):  # the leases then lapse
            self._leases.release()


def _basis(camera: Camera) -> tuple[str, ...]:
    """A change to one of these starts the camera afresh."""
    return camera.address, camera.name, camera.job
