from django.urls import path

from devices.cameras import views

urlpatterns = [
    path("cameras", views.cameras, name="cameras"),
    path("cameras/<int:pk>", views.one_camera, name="camera"),
    path("cameras/<int:pk>/picture", views.picture, name="camera-picture"),
]
