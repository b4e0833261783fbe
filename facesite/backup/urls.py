from django.urls import path

from facesite.backup.views import backups

urlpatterns = [path("settings/backups", backups, name="backups")]
