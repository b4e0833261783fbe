"""Fills a site with people whose features are random numbers. It runs in that site's own shell."""

import numpy as np
from django.db import transaction
from django.utils import timezone

from core.jobs.runner import run_pending
from core.methods import chosen_method
from enrollment.models import Batch, Capture, Feature, State
from enrollment.people.models import Person
from recognition.tasks import request_retraining
from vision.faces import POSES, View
from vision.methods.base import Sample
from vision.networks.sface import DIMENSIONS
from vision.storage import pack_sample


def enroll(count: int) -> None:
    method, random = chosen_method(), np.random.default_rng(0)
    with transaction.atomic():
        people = Person.objects.bulk_create(
            Person(name=f"Person {n}", search_text=f"person {n}", enrolled_at=timezone.now())
            for n in range(count)
        )
        batches = Batch.objects.bulk_create(Batch(person=p, source=Batch.Source.IMPORT) for p in people)
        captures = Capture.objects.bulk_create(
            Capture(person=batch.person, batch=batch, pose=pose, yaw=pose, state=State.LIVE, quality=1)
            for batch in batches
            for pose in POSES
        )
        features = random.standard_normal((len(captures), DIMENSIONS), np.float32)
        features /= np.linalg.norm(features, axis=1, keepdims=True)
        Feature.objects.bulk_create(
            Feature(
                capture=capture,
                method=method.name,
                sample=pack_sample(method, Sample(row, capture.yaw or 0, View.FRONT)),
            )
            for capture, row in zip(captures, features, strict=True)
        )
        request_retraining()
    run_pending()
