"""Following faces through the frames of a video or a camera, and naming each visit once."""

from vision.tracking.scout import Area
from vision.tracking.tracker import Tracker
from vision.tracking.visits import Visit

__all__ = ["Area", "Tracker", "Visit"]
