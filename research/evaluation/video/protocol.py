"""The video protocol: films of the Head Pose people, at a site where the crowd is enrolled too."""

from dataclasses import asdict
from pathlib import Path

from research.evaluation.datasets import Layout, open_dataset, pose_protocol
from research.evaluation.experiments import LoadMethod
from research.evaluation.results import Report, Section, Table
from research.evaluation.trials import default_matcher, enroll_shots
from research.evaluation.video.films import Director
from research.evaluation.video.measure import measure_films
from vision.methods import NEURAL_METHOD

FILMS = {"crossing": 250, "cuts": 50, "small": 100, "long": 5}  # by the `Director`'s name for each kind
COLUMNS = ("Films", "Named", "Named wrongly", "Strangers named", "Found", "Told as one visit")


def run(folder: Path, method_name: str | None, load: LoadMethod, films: dict[str, int] = FILMS) -> Report:
    """`folder` holds `headpose` and `lfw`."""
    heads = open_dataset(folder / "headpose", Layout.HEAD_POSE)
    crowd = [shot for shot in open_dataset(folder / "lfw", Layout.CROWD).shots if shot.part == "enrolled"]
    method = load(method_name or NEURAL_METHOD)
    samples = enroll_shots(method, pose_protocol(heads)[0])
    samples |= {len(heads.names) + person: own for person, own in enroll_shots(method, crowd).items()}
    everyone, rates = default_matcher(method, samples), {}
    for kind, count in films.items():
        director = Director(heads)
        made = [getattr(director, kind)() for _ in range(count)]
        rates[kind] = measure_films(everyone, made, f"Watching: {kind}")
    table = Table(COLUMNS, [[kind, *row.values()] for kind, row in rates.items()])
    return Report(
        f"The video protocol, with {method.name}",
        f"{len(samples)} people are enrolled. Everyone in a film is once enrolled, and once a stranger.",
        [Section("Shares of the true visits", table=table)],
        {kind: {name: asdict(rate) for name, rate in row.items()} for kind, row in rates.items()},
    )
