from django.urls import path

from facesite.pages import home

urlpatterns = [path("settings/method", home, name="method-settings")]
