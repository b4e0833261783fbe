from django.urls import path

from attendance.api import entries, places, reports, shifts

urlpatterns = [
    path("check-ins", entries.CheckIns.as_view(), name="api-check-ins"),
    path("timesheet", reports.Timesheet.as_view(), name="api-timesheet"),
    path("register", reports.Register.as_view(), name="api-register"),
    path("shifts", shifts.Shifts.as_view(), name="api-shifts"),
    path("shifts/<int:pk>", shifts.OneShift.as_view(), name="api-shift"),
    path("places", places.Places.as_view(), name="api-places"),
]
