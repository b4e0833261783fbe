from django.urls import path

from privacy import views

urlpatterns = [
    path("withdraw/<token>", views.withdraw_by_link, name="withdraw"),
    path("people/<int:pk>/withdrawal-link", views.withdrawal_link, name="withdrawal-link"),
    path("people/<int:pk>/withdraw", views.withdraw_for_person, name="withdraw-person"),
    path("people/<int:pk>/erase", views.erase_person, name="erase-person"),
]
