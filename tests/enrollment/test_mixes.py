"""Whatever photos are sent for an enrolled person, they keep their name and nobody else gets it."""

import pytest
from django.db import transaction
from django.test import Client
from hypothesis import given, settings
from hypothesis import strategies as st

from core.jobs.runner import run_next, run_pending
from core.models import Site
from enrollment import review
from enrollment.people import changes
from tests.core.api.calls import send_image
from tests.enrollment.guided.test_views import Visitor, files
from tests.enrollment.importing.sources import zipped
from tests.faces import head_pose, needs_shared
from tests.identify import names_in
from vision.faces import POSES

ROUTES = ["link", "desk", "guided", "fill", "api", "import"]
FACES = [(0,), (-45, 0, 30), POSES]

photos = st.lists(st.tuples(st.integers(0, 2), st.sampled_from(POSES)), min_size=1, max_size=4, unique=True)
steps = st.tuples(st.sampled_from(ROUTES), photos, st.sampled_from([0, 1, 3, 100]))  # and then so many jobs


def send(route, person, paths, poses, operator, api):
    if route == "api":
        for path in paths:
            assert send_image(api, f"people/{person.pk}/captures", path).status_code == 202
    elif route == "import":
        [archive] = files(zipped({f"{person.name}/{n}.jpg": path for n, path in enumerate(paths)}))
        archive.name = "photos.zip"
        page = operator.post("/people/import", {"file": archive}).url
        run_pending()
        assert operator.post(page, {"confirm": "", "consent": "on paper"}).status_code == 302
    else:
        at_desk = Visitor(operator, f"/people/{person.pk}/enroll")
        visitor = (
            Visitor(Client(), changes.invite(person, "tests")) if route in ("link", "guided") else at_desk
        )
        fields = {"guided": {"pose": poses}, "fill": {"pose": poses, "fill": "on"}}.get(route, {})
        while (reply := visitor.post("captures", image=files(*paths), **fields)).status_code == 409:
            assert run_next(), reply.json()
        assert reply.status_code == 202


@needs_shared
@pytest.mark.long
@pytest.mark.parametrize(("method", "examples"), [("sface", 25), ("lbph", 8)])
def test_any_mix_of_photos_by_any_route_leaves_the_name_with_its_owner(
    enroll, operator, api, monkeypatch, method, examples
):
    Site.change(method=method)
    monkeypatch.setattr(review, "has_model_files", lambda: method == "sface")

    @settings(max_examples=examples)
    @given(
        people=st.lists(st.integers(1, 15), min_size=3, max_size=3, unique=True),
        face=st.sampled_from(FACES),
        sent=st.lists(steps, min_size=1, max_size=4),
    )
    @transaction.atomic
    def check(people, face, sent):
        owner, *others = people
        person = enroll("Owner", *(head_pose(owner, 1, pan) for pan in face))
        came = {}
        for route, chosen, jobs in sent:
            paths = [head_pose(people[who], 2, pan) for who, pan in chosen]
            came |= dict(zip(paths, chosen, strict=True))
            send(route, person, paths, [pan for _, pan in chosen], operator, api)
            for _ in range(jobs):
                run_next()
        run_pending()

        assert names_in(head_pose(owner, 1)) == ["Owner"]
        strangers = [path for path, (who, _) in came.items() if who] + [head_pose(who, 1) for who in others]
        assert not [path for path in strangers if "Owner" in names_in(path)]
        transaction.set_rollback(True)

    check()
