"""The site's recognition methods, and which of them a new site starts on."""

import threading

from rich.console import Console

from core import model_store
from core.models import Site
from vision.methods import METHODS, NEURAL_METHOD, OFFLINE_METHOD, load_method
from vision.methods.base import Method
from vision.model_files import ModelFilesError

FIRST_START_SECONDS = 10

_loading = threading.Lock()


def get_method(name: str) -> Method:
    folder = model_store.obtain(*METHODS[name].model_files)
    with _loading:
        return load_method(name, folder)


def chosen_method() -> Method:
    """The method that processes new captures. During a switch, the old method still does the recognising."""
    return get_method(Site.load().method or choose_first_method())


def start_method() -> list[str]:
    """Get the method ready for `serve`, and return what to tell its user."""
    model_store.check_named_folder()
    name = get_method(Site.load().method or choose_first_method(FIRST_START_SECONDS)).name
    site, lines = Site.load(), [f"Method: {name}"]
    if site.awaited_method and not has_model_files():
        lines.append(
            f"Until the model files arrive, this site uses {name}, which misses more faces. It keeps trying, "
            f"and Settings > Model files takes them as an upload. {site.download_failure}"
        )
    return lines


def choose_first_method(seconds: float | None = None) -> str:
    """Start a new site on the neural method, or on the offline one if its model files cannot be had.

    The download is waited for at most `seconds`, and then carries on in the background.
    """
    model_store.check_named_folder()
    failures = [f"The hub had not sent them after {seconds} seconds."]

    def download() -> None:
        try:
            model_store.obtain(*model_store.REQUIRED)
        except ModelFilesError as error:
            failures.append(str(error))

    thread = threading.Thread(target=download, name="models", daemon=True)
    with Console(stderr=True).status("Fetching the model files"):
        thread.start()
        thread.join(seconds)
    Site.load()
    new = Site.objects.filter(method="")
    if has_model_files():
        new.update(method=NEURAL_METHOD)
    else:
        new.update(method=OFFLINE_METHOD, awaited_method=NEURAL_METHOD, download_failure=failures[-1])
    return Site.load().method


def has_model_files() -> bool:
    return model_store.has(*model_store.REQUIRED)
