from django.urls import path

from attendance.api import entries, timesheet

urlpatterns = [
    path("check-ins", entries.CheckIns.as_view(), name="api-check-ins"),
    path("timesheet", timesheet.Timesheet.as_view(), name="api-timesheet"),
]
