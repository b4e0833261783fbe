"""What the registry says about a method. Whatever an entry leaves out takes the safe value."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

from vision.methods.base import Array
from vision.model_files import ModelFile


class Part(NamedTuple):
    """A class that is imported on first use, which keeps start-up short."""

    path: str
    model_files: tuple[ModelFile, ...] = ()  # if it has any, its last argument is their folder

    def build(self, models_dir: Path | None, *arguments: Any) -> Any:
        return resolve_name(self.path)(*arguments, *([models_dir] if self.model_files else []))


class Targets(NamedTuple):
    """The share of strangers' faces that may be given a name, at each strictness."""

    strict: float
    balanced: float
    lenient: float


@dataclass(frozen=True)
class StrayRule:
    """The least cosines at which captures show one face."""

    link: float  # a capture joins an enrolled face at this cosine, which strangers do not reach
    # The rest is for a first enrollment, where a capture is compared with the mean of the others. The limit
    # falls from `limits[0]` to `limits[1]` as the yaw to the nearest of them grows from `gaps[0]` to
    # `gaps[1]`.
    gaps: tuple[float, float]  # in degrees
    limits: tuple[float, float]
    pooling_gain: float = 0  # added to the limit as more captures are averaged, since their noise cancels
    sitting: tuple[int, float] = (1, -1)  # the fewest captures to judge by, and their least median cosine
    mirror_order: Array | None = None  # mirrors a feature, so that both sides of a turn can be compared


STRICT_TARGETS = Targets(0.00005, 0.0005, 0.01)
EMBEDDING_STRAYS = StrayRule(link=0.52, gaps=(20, 60), limits=(0.42, 0.35), pooling_gain=0.06)


@dataclass(frozen=True)
class Entry:
    method: Part
    detector: Part
    description: str
    stranger_targets: Targets = STRICT_TARGETS  # the thresholds are fitted to these
    stray_rule: StrayRule | None = EMBEDDING_STRAYS
    ceilings: Mapping[str, float] = field(default_factory=dict)  # on the fitted thresholds, by strictness

    @property
    def model_files(self) -> tuple[ModelFile, ...]:
        return self.detector.model_files + self.method.model_files


def gettext_noop(text: str) -> str:
    """Marks a text for `makemessages`. The page that shows it translates it."""
    return text
