"""The site's recognition methods, and the model files that the default one needs."""

import threading
from functools import cache
from pathlib import Path

from django.conf import settings
from django.utils.translation import gettext_lazy as _

from core.models import Site
from vision import model_files
from vision.methods import NEURAL_METHOD, OFFLINE_METHOD, load_method
from vision.methods.base import Method

DESCRIPTIONS = {
    "sface": _("A neural network, and by far the most accurate. Needs the model files."),
    "lbph": _("Local binary patterns. The best choice without the model files."),
    "eigenfaces": _("One eigenspace per view, as in the first paper. For study."),
    "eigenfaces-svm": _("A support vector machine on the eigenfaces. For study."),
    "fisherfaces": _("Linear discriminants. Needs several captures per person. For study."),
    "histogram": _("Grey-level histograms, as in the second paper. For study."),
}

_loading = threading.Lock()


def get_method(name: str) -> Method:
    with _loading:
        return load_method(name, models_folder() if name == NEURAL_METHOD else None)


def chosen_method() -> Method:
    """The method that new captures are processed with. During a switch it is not yet the live one."""
    return get_method(Site.load().method or choose_first_method())


def choose_first_method() -> str:
    """Only a new site may settle for less than the neural method."""
    try:
        models_folder()
    except model_files.ModelFilesError:
        name = OFFLINE_METHOD
    else:
        name = NEURAL_METHOD
    Site.load()
    Site.objects.filter(method="").update(method=name)
    return Site.load().method


@cache
def models_folder() -> Path:
    """A folder with both model files intact: the named one, else the site's own, filled from the hub."""
    own = settings.DATA_DIR / "models"
    complaint = None
    for folder in _folders():
        try:
            model_files.verify(folder)
        except model_files.ModelFilesError as error:
            complaint = complaint or error
        else:
            return folder
    try:
        model_files.download(own)
    except model_files.ModelFilesError as error:
        raise model_files.ModelFilesError(f"{complaint} {error}") from error
    return own


def has_model_files() -> bool:
    """A quick look, for notices. Their sums are checked when they are loaded."""
    return any(any(folder.glob("*sface*.onnx")) for folder in _folders())


def _folders() -> list[Path]:
    return [folder for folder in (settings.MODELS_DIR, settings.DATA_DIR / "models") if folder]
