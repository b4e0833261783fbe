"""The Lab, and the page on which the threshold is chosen."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from core.accounts import audit
from core.accounts.access import AccountRequest, needs
from core.accounts.permissions import Can
from core.web.limits import image_slot, takes_image
from core.web.uploads import uploaded_image
from enrollment.people.filters import visible_people
from recognition.gallery import live_matcher
from recognition.lab.cohort import MAX_PEOPLE, Cohort, latest, usable_methods
from recognition.lab.comparison import compare
from recognition.lab.findings import findings
from recognition.lab.forms import LEVELS, NUMBER, ThresholdForm
from recognition.lab.models import Evaluation
from recognition.lab.own_distances import OwnDistances
from recognition.lab.stages import stages
from recognition.lab.tasks import plan, start_evaluation
from recognition.models import GalleryState
from vision.images import decode
from vision.pipeline import identify
from vision.thresholds import ALWAYS_ANSWER, Strictness

PREPARING_SECONDS = 1


@takes_image
@needs(Can.RUN_WHOLE_SITE)
def lab(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return _study(request)
    return render(request, "lab/frame.html", {"anyone": visible_people(request).recognisable().exists()})


def _study(request: HttpRequest) -> JsonResponse:
    """Shows a frame's stages.

    While other methods' features are missing, it answers with progress and the page asks again.
    """
    file, live, methods = uploaded_image(request), live_matcher(), usable_methods()
    with image_slot():
        photo = decode(file)
        likely = [c.person for sighting in identify(live, photo)[:1] for c in sighting.decision.candidates]
        cohort = Cohort({*latest(visible_people(request).recognisable()), *likely})
        if left := cohort.prepare(methods, PREPARING_SECONDS):
            return JsonResponse({"done": len(cohort.captures) - left, "total": len(cohort.captures)})
        answers = compare(photo, methods, live, cohort)
        context = stages(photo, answers)
    context |= {
        "answers": answers,
        "studied": cohort.size,
        "enrolled": visible_people(request).recognisable().count(),
    }
    return JsonResponse({"html": render_to_string("lab/stages.html", context)})


@needs(Can.RUN_WHOLE_SITE)
def evaluation(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        start_evaluation()
        return redirect("lab-evaluation")
    context = {"enrolled": visible_people(request).recognisable().count(), "most": MAX_PEOPLE}
    if run := Evaluation.objects.last():
        shown = findings(run) if run.finished_at else {"done": len(run.tallies), "total": len(plan(run)) + 1}
        return render(request, "lab/evaluation.html", {"run": run, **context, **shown})
    return render(request, "lab/evaluation.html", context)


@needs(Can.MANAGE_SETTINGS)
def threshold_settings(request: AccountRequest) -> HttpResponse:
    state = GalleryState.load()
    matcher = live_matcher(state)
    custom = state.custom_threshold
    initial = {"level": state.strictness if custom is None else NUMBER, "number": custom}
    form = ThresholdForm(
        request.POST if request.method == "POST" else None, initial=initial, live_method=state.method
    )
    if form.is_valid():
        return _save_threshold(request, form.cleaned_data["level"], form.cleaned_data.get("number"))
    presets = {level: matcher.preset(level) for level in Strictness}
    distances = OwnDistances.measure(matcher)
    context = {
        "form": form,
        "matcher": matcher,
        "people": len(matcher.gallery.people),
        "levels": [
            (level, *LEVELS[level], value, distances.errors(value)) for level, value in presets.items()
        ],
        "distances": distances,
        "errors": distances.errors(matcher.threshold),
        "chart": distances.chart(list(presets.values()), matcher.threshold),
        "too_loose": matcher.threshold == ALWAYS_ANSWER or matcher.threshold > presets[Strictness.LENIENT],
    }
    return render(request, "lab/threshold.html", context)


def _save_threshold(request: AccountRequest, level: str, number: float | None) -> HttpResponse:
    if level == NUMBER:
        GalleryState.change(custom_threshold=number)
    else:
        GalleryState.change(strictness=level, custom_threshold=None)
    detail = f"threshold {number if level == NUMBER else level}"
    audit.record(request.user, audit.Action.CHANGED_SETTINGS, detail=detail)
    messages.success(request, _("The threshold is saved."))
    return redirect("threshold-settings")
