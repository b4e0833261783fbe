from django.urls import path

from recognition.api import faces, history, videos

urlpatterns = [
    path("identify", faces.Identify.as_view(), name="api-identify"),
    path("people/<int:pk>/verify", faces.Verify.as_view(), name="api-verify"),
    path("videos", videos.Videos.as_view(), name="api-videos"),
    path("videos/<int:pk>", videos.OneVideo.as_view(), name="api-video"),
    path("history", history.History.as_view(), name="api-history"),
]
