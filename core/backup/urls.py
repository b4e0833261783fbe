from django.urls import path

from core.backup.views import backups

urlpatterns = [path("settings/backups", backups, name="backups")]
