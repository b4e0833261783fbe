from django.urls import path

from core.serving.health import healthz

urlpatterns = [path("healthz", healthz, name="healthz")]
