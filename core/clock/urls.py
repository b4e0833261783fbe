from django.urls import path

from core.clock.views import clock

urlpatterns = [path("settings/clock", clock, name="clock")]
