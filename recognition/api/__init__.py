from django.urls import path

from recognition.api import faces, history

urlpatterns = [
    path("identify", faces.Identify.as_view(), name="api-identify"),
    path("people/<int:pk>/verify", faces.Verify.as_view(), name="api-verify"),
    path("history", history.History.as_view(), name="api-history"),
]
