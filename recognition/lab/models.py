from django.db import models
from django.utils import timezone

from enrollment.people.models import Person


class Evaluation(models.Model):
    """The latest run of "Evaluate my gallery". It holds counts alone, nothing of any one person."""

    started_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)
    failed = models.BooleanField(default=False)
    people = models.IntegerField()
    methods = models.JSONField()  # their names
    live_method = models.CharField(max_length=32)
    tallies = models.JSONField(default=list)  # one for each trial that is done, in the order of `plan`
    compared_up_to = models.BigIntegerField(default=0)  # how far the search for confusions has come

    def __str__(self) -> str:
        return f"evaluation {self.pk}"


class Confusion(models.Model):
    """Two people who are close. It goes when either face does."""

    evaluation = models.ForeignKey(Evaluation, models.CASCADE, related_name="confusions")
    person = models.ForeignKey(Person, models.CASCADE, related_name="+")
    other = models.ForeignKey(Person, models.CASCADE, related_name="+")
    distance = models.FloatField()
    threshold = models.FloatField()

    class Meta:
        ordering = ["distance", "id"]

    def __str__(self) -> str:
        return f"confusion {self.pk}"
