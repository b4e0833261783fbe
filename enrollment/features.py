"""Each capture's sample under a method: read from the store, or made again from the crop."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from django.db import transaction

from core.storage.steps import chunks
from enrollment.models import Capture, Feature
from enrollment.people.models import Person
from vision.methods.base import Method, Sample
from vision.pipeline import samples_in
from vision.storage import StoredFormatError, pack_sample, unpack_sample


def samples_of(method: Method, captures: Iterable[Capture]) -> dict[int, Sample]:
    """By capture id. A capture in which the method's detector finds no face is left out."""
    by_id = {capture.pk: capture for capture in captures}
    samples: dict[int, Sample | None] = {}
    for ids in chunks(by_id):
        stored = Feature.objects.filter(method=method.name, capture__in=ids)
        for capture_id, packed in stored.values_list("capture", "sample"):
            with suppress(StoredFormatError):
                samples[capture_id] = None if packed is None else unpack_sample(method, packed)
    for capture_id in by_id.keys() - samples.keys():
        [samples[capture_id]] = extract(by_id[capture_id], [method])
    return {capture_id: sample for capture_id, sample in samples.items() if sample}


def extract(capture: Capture, methods: Sequence[Method]) -> list[Sample | None]:
    """Make and store the capture's sample under each method."""
    row = Capture.objects.filter(pk=capture.pk)
    crop = row.values_list("crop", flat=True).first()
    samples = samples_in(bytes(crop or b""), methods)
    with transaction.atomic():
        if Person.objects.locked(capture.person_id) and row.filter(crop__isnull=crop is None).exists():
            for method, sample in zip(methods, samples, strict=True):
                store(method, capture, sample)
    return samples


def store(method: Method, capture: Capture, sample: Sample | None) -> None:
    Feature.objects.bulk_create(
        [
            Feature(
                capture=capture, method=method.name, sample=pack_sample(method, sample) if sample else None
            )
        ],
        update_conflicts=True,
        update_fields=["sample"],
        unique_fields=["capture", "method"],
    )
