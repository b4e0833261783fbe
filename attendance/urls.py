from django.urls import path

from attendance.pages import entries, exports, reports, schedules, today

urlpatterns = [
    path("today", today.today, name="today"),
    path("timesheets", reports.timesheet, name="timesheet"),
    path("timesheets/export", exports.timesheet, name="export-timesheet"),
    path("timesheets/totals/export", exports.totals, name="export-totals"),
    path("timesheets/register", reports.register, name="register"),
    path("timesheets/register/export", exports.register, name="export-register"),
    path("timesheets/entries", entries.entries, name="entries"),
    path("timesheets/entries/export", exports.entries, name="export-entries"),
    path("timesheets/entries/add", entries.add, name="add-entries"),
    path("timesheets/entries/change", entries.change, name="change-entries"),
    path("timesheets/to-correct", entries.incomplete, name="incomplete-entries"),
    path("timesheets/to-correct/complete", entries.complete, name="complete-entries"),
    path("timesheets/closed-dates", schedules.closed_dates, name="closed-dates"),
    path("people/<int:pk>/excused-days", schedules.excused_days, name="excused-days"),
    path("people/groups/<int:pk>/expected-days", schedules.group_schedule, name="group-schedule"),
    path("history/export", exports.history, name="export-history"),
    path("settings/attendance", schedules.settings, name="attendance-settings"),
]
