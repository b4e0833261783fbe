from django.urls import path

from core.once.submissions import repeatable
from recognition.lab import views

urlpatterns = [
    path("lab", repeatable(views.lab), name="lab"),
    path("lab/evaluation", views.evaluation, name="lab-evaluation"),
    path("settings/threshold", views.threshold_settings, name="threshold-settings"),
]
