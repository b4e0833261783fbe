from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from facesite.accounts import views
from facesite.accounts.setup import setup

urlpatterns = [
    path("setup/<token>", setup, name="setup"),
    path("login", LoginView.as_view(template_name="accounts/login.html"), name="login"),
    path("logout", LogoutView.as_view(), name="logout"),
    path("password", views.change_password, name="change-password"),
    path("password/<token>", views.set_password, name="set-password"),
    path("settings/accounts", views.accounts, name="accounts"),
    path("settings/accounts/<int:pk>", views.change_account, name="change-account"),
]
