from django.urls import path

from core.once.submissions import repeatable
from recognition.pages import method, model_files, videos, views

urlpatterns = [
    path("recognise", repeatable(views.recognise), name="recognise"),
    path("recognise/videos", videos.send_video, name="send-video"),
    path("recognise/videos/<int:pk>", videos.timeline, name="video"),
    path("history", views.history, name="history"),
    path("history/<int:pk>", views.history_entry, name="history-entry"),
    path("history/<int:pk>/add", views.add_missed_face, name="add-missed-face"),
    path("history/<int:pk>.jpg", views.history_image, name="history-image"),
    path("settings/method", method.method_settings, name="method-settings"),
    path("settings/model-files", model_files.model_files, name="model-files"),
]
