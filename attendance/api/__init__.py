from django.urls import path

from attendance.api import entries, pay, places, reports, shifts

urlpatterns = [
    path("check-ins", entries.CheckIns.as_view(), name="api-check-ins"),
    path("timesheet", reports.Timesheet.as_view(), name="api-timesheet"),
    path("register", reports.Register.as_view(), name="api-register"),
    path("shifts", shifts.Shifts.as_view(), name="api-shifts"),
    path("shifts/<int:pk>", shifts.OneShift.as_view(), name="api-shift"),
    path("groups/<int:pk>/pay-rules", pay.GroupPayRules.as_view(), name="api-pay-rules"),
    path("closed-periods", pay.ClosedPeriods.as_view(), name="api-closed-periods"),
    path("places", places.Places.as_view(), name="api-places"),
]
