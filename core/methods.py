"""The site's recognition methods, and which of them a new site starts on."""

import threading

from django.utils.translation import gettext_lazy as _

from core import model_store
from core.models import Site
from vision.methods import METHODS, NEURAL_METHOD, OFFLINE_METHOD, load_method
from vision.methods.base import Method
from vision.model_files import ModelFilesError

DESCRIPTIONS = {name: _(entry.description) for name, entry in METHODS.items()}

_loading = threading.Lock()


def get_method(name: str) -> Method:
    folder = model_store.obtain(*METHODS[name].model_files)
    with _loading:
        return load_method(name, folder)


def chosen_method() -> Method:
    """The method that new captures are processed with. During a switch it is not yet the live one."""
    return get_method(Site.load().method or choose_first_method())


def choose_first_method() -> str:
    """Only a new site may settle for less than the neural method."""
    model_store.check_named_folder()
    try:
        model_store.obtain(*model_store.REQUIRED)
    except ModelFilesError:
        name = OFFLINE_METHOD
    else:
        name = NEURAL_METHOD
    Site.load()
    Site.objects.filter(method="").update(method=name)
    return Site.load().method


def has_model_files() -> bool:
    return model_store.has(*model_store.REQUIRED)
