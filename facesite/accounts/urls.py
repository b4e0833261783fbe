from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from facesite.accounts.setup import setup

urlpatterns = [
    path("setup/<token>", setup, name="setup"),
    path("login", LoginView.as_view(template_name="accounts/login.html"), name="login"),
    path("logout", LogoutView.as_view(), name="logout"),
]
