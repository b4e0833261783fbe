"""The live gallery, held in each process's memory and checked against the database on every search."""

import threading
from dataclasses import dataclass

from django.db import transaction
from django.utils.translation import gettext as _

from core.methods import chosen_method, get_method
from core.web.errors import Unavailable
from enrollment.people.models import Person
from recognition.models import GalleryChange, GalleryState, new_stamp
from recognition.tasks import request_retraining
from recognition.training import stored_gallery
from vision.decisions import Matcher
from vision.methods.base import Gallery, Method
from vision.thresholds import ALWAYS_ANSWER, Strictness, default_threshold


@dataclass(frozen=True)
class _Loaded:
    version: str
    revision: str
    method: Method
    gallery: Gallery
    hidden: frozenset[int]


_loaded: _Loaded | None = None
_loading = threading.Lock()


def live_matcher(state: GalleryState | None = None, *, for_kiosk: bool = False) -> Matcher:
    state = state or GalleryState.load()
    loaded = _loaded if _is_current(_loaded, state) else _load()
    assert loaded
    name, people = loaded.method.name, len(loaded.gallery.people)
    threshold = state.custom_threshold if state.method == name else None
    if threshold is None:
        threshold = default_threshold(name, people, Strictness(state.strictness))
    if for_kiosk:
        balanced = default_threshold(name, people)
        threshold = balanced if threshold == ALWAYS_ANSWER else min(threshold, balanced)
    return Matcher(loaded.method, loaded.gallery, threshold, loaded.hidden)


def recheck_who_is_known() -> None:
    """Makes every process reload, at its next search, the list of people who may be recognised."""
    GalleryState.change(revision=new_stamp())


def _is_current(loaded: _Loaded | None, state: GalleryState) -> bool:
    return loaded is not None and (loaded.version, loaded.revision) == (state.version, state.revision)


def _load() -> _Loaded | None:
    global _loaded
    with _loading:
        while not _is_current(_loaded, state := GalleryState.load()):
            method = get_method(state.method) if state.method else chosen_method()
            if not state.version:
                gallery: Gallery | None = method.fit({})
            elif _loaded and _loaded.version == state.version:
                gallery = _loaded.gallery
            else:
                gallery = stored_gallery(method, state.version)
            if gallery:
                hidden = frozenset(gallery.people.tolist()) - Person.objects.recognisable_ids()
                _loaded = _Loaded(state.version, state.revision, method, gallery, hidden)
                break
            if GalleryState.load().version == state.version:  # else a retraining replaced it meanwhile
                raise _rebuild()
        return _loaded


@transaction.atomic
def _rebuild() -> Unavailable:
    if not GalleryChange.objects.filter(person_id=None).exists():
        request_retraining()
    return Unavailable("rebuilding", _("The gallery is being rebuilt. Try again in a moment."))
