"""A restore does not bring back a deleted camera, which would start to watch again."""

from core.backup import removals
from devices.cameras.models import Camera

removals.track_deletions(Camera, "camera", "Cameras deleted again", "address")
