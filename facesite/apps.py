from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules


class FacesiteConfig(AppConfig):
    name = "facesite"

    def ready(self) -> None:
        autodiscover_modules("tasks", "receivers")
