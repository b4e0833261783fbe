from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules


class CoreConfig(AppConfig):
    name = "core"
    label = "facesite"  # names its tables and migrations

    def ready(self) -> None:
        autodiscover_modules("tasks", "receivers", "removals", "attention")
