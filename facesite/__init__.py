"""The project: settings, URLs, navigation, the Celery app and the command line."""

from facesite.celery import app as celery_app  # the apps declare their tasks on it as they load

__all__ = ["celery_app"]
