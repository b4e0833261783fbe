from django.urls import path

from core.once.submissions import repeatable
from core.web.languages import for_enrolled
from enrollment.guided import results, views
from enrollment.guided.visits import at_desk, by_link

urlpatterns = [
    path("people/<int:pk>/invite", views.invite, name="invite"),
    path("people/<int:pk>/enroll", for_enrolled(at_desk(views.page)), name="enroll"),
    path("people/<int:pk>/enroll/consent", at_desk(views.consent), name="enroll-consent"),
    path("people/<int:pk>/enroll/guidance", repeatable(at_desk(views.guidance)), name="enroll-guidance"),
    path("people/<int:pk>/enroll/captures", at_desk(views.submit), name="enroll-captures"),
    path("people/<int:pk>/enroll/result/<receipt>", for_enrolled(results.at_desk), name="enroll-result"),
    path("enroll/<token>", for_enrolled(views.open_link), name="enroll-by-link"),
    path("enroll/<token>/consent", by_link(views.consent), name="enroll-consent-by-link"),
    path("enroll/<token>/guidance", repeatable(by_link(views.guidance)), name="enroll-guidance-by-link"),
    path("enroll/<token>/captures", by_link(views.submit), name="enroll-captures-by-link"),
    path("enroll/<token>/result/<receipt>", for_enrolled(results.by_link), name="enroll-result-by-link"),
]
