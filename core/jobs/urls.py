from django.urls import path

from core.jobs.views import jobs

urlpatterns = [path("settings/jobs", jobs, name="jobs")]
