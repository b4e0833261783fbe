from django.urls import path

from integrations.mail import settings_page, views

urlpatterns = [
    path("people/mail", views.mail, name="mail"),
    path("people/mail/failed", views.failed_mail, name="failed-mail"),
    path("settings/mail", settings_page.mail_settings, name="mail-settings"),
]
