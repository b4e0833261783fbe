from django.apps import apps
from django.db import models

from enrollment.people.models import Person
from enrollment.people.registry import OnMerge, PersonalData, personal_data


def relations_to_people():
    """Also a bare `person_id`, which no constraint would tell of."""
    return [
        field
        for model in apps.get_models(include_auto_created=True)
        for field in model._meta.local_fields
        if field.related_model is Person or field.name == "person_id"
    ]


def test_each_relation_to_a_person_is_covered_once():
    covered = [f"{rows.model._meta.label}.{rows.field}" for data in personal_data() for rows in data.rows]
    assert sorted(covered) == sorted(map(str, relations_to_people()))


def test_no_relation_blocks_an_erasure_or_keeps_pointing_at_the_person():
    for field in relations_to_people():
        assert not field.is_relation or field.remote_field.on_delete in (models.CASCADE, models.SET_NULL), (
            field
        )


def test_an_app_that_says_that_it_merges_rows_has_the_code():
    for data in personal_data():
        if any(rows.on_merge is OnMerge.CUSTOM for rows in data.rows):
            assert type(data).merge is not PersonalData.merge, data
