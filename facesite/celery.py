"""The Celery app, which `celery -A facesite` finds here."""

from celery import Celery

from facesite import process

process.configure()
app = Celery("facesite")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()
