from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from core.accounts import views
from core.accounts.logins import one_guess_at_a_time
from core.accounts.models import Account
from core.accounts.setup import setup
from core.models import Site

login = LoginView.as_view(
    template_name="accounts/login.html",
    # Django's view would put the host's name in `site`.
    extra_context={"site": Site.load, "is_set_up": Account.objects.exists},
)
change_password = one_guess_at_a_time(views.change_password, lambda request: request.user.username)

urlpatterns = [
    path("setup/<token>", setup, name="setup"),
    path("login", one_guess_at_a_time(login, lambda request: request.POST.get("username", "")), name="login"),
    path("logout", LogoutView.as_view(), name="logout"),
    path("password", change_password, name="change-password"),
    path("password/<token>", views.set_password, name="set-password"),
    path("settings/accounts", views.accounts, name="accounts"),
    path("settings/accounts/<int:pk>", views.change_account, name="change-account"),
    path("settings/accounts/<int:pk>/groups", views.limit_account, name="limit-account"),
]
