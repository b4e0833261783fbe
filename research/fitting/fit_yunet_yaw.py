"""Fit YuNet's yaw coefficients. Run by itself, it prints their error on people who were left out of the fit.

The data is the Head Pose Image Database (N. Gourier, D. Hall, J. L. Crowley, "Estimating Face Orientation
from Robust Detection of Salient Facial Features", Pointing 2004).
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from research.evaluation.datasets import Layout, Shot, open_dataset
from research.evaluation.progress import tracked
from research.fitting.other_cameras import retaken
from vision.detectors.yunet.look import look_closely
from vision.detectors.yunet.search import search_photo
from vision.detectors.yunet.yaw import estimate_yaw, harmonics
from vision.faces import POSES, Box, Search
from vision.images import Photo
from vision.networks.published import Floats
from vision.networks.yunet import CENTRE, SIZE, YuNetNetwork, moved

RETAKES = 3
RIDGE = 0.2
LANDMARK_NUMBERS, LANDMARK_WEIGHT = 10, 3  # geometry carries over to other faces best, so it is shrunk least


@dataclass(frozen=True)
class Example:
    shot: Shot
    original: bool
    descriptions: Floats


def examples_of(network: YuNetNetwork, shot: Shot, random: np.random.Generator) -> Iterator[Example]:
    photo = shot.photo()
    places, _ = search_photo(network, photo, Search.NEAR)
    look = look_closely(network, photo, places[0].shape) if places else None
    if look is None:
        return
    yield Example(shot, True, look.descriptions)
    for _ in range(RETAKES):
        scale = random.uniform(0.3, 0.7)
        shape = moved(look.shape, np.eye(2, 3) * scale)
        box = Box(*map(round, (*(shape[CENTRE] - shape[SIZE] / 2), *shape[SIZE])))
        copy = Photo(retaken(photo.pixels(scale), box, random))
        rough = shape * random.uniform(0.97, 1.03, shape.shape).astype(np.float32)
        if again := look_closely(network, copy, rough):
            yield Example(shot, False, again.descriptions)


def fit(examples: list[Example]) -> Floats:
    """Ridge regression, on each face and on its mirror image."""
    inputs = np.concatenate([example.descriptions for example in examples])
    targets = harmonics([sign * example.shot.pan for example in examples for sign in (1, -1)])
    mean, spread = inputs.mean(axis=0), inputs.std(axis=0)
    spread[LANDMARK_NUMBERS:] += 0.3 * np.median(spread)
    spread[:LANDMARK_NUMBERS] /= LANDMARK_WEIGHT
    standard = (inputs - mean) / spread
    gram = standard.T @ standard + RIDGE * len(inputs) * np.eye(len(mean))
    weights = np.linalg.solve(gram, standard.T @ targets) / spread[:, None]
    return np.vstack([weights, targets.mean(axis=0) - mean @ weights]).astype(np.float32)


def report(examples: list[Example]) -> None:
    readings: dict[Shot, float] = {}
    retaken_errors = []
    for person in tracked(sorted({example.shot.person for example in examples}), "Leaving each person out"):
        coefficients = fit([example for example in examples if example.shot.person != person])
        for example in (example for example in examples if example.shot.person == person):
            yaw = estimate_yaw(coefficients, example.descriptions)
            if example.original:
                readings[example.shot] = yaw
            else:
                retaken_errors.append(abs(yaw - example.shot.pan))
    level = [shot for shot in readings if shot.tilt == 0 and shot.pan in POSES]
    for label, shots in (("tilt 0, pan within 75", level), ("tilt within 30, pan within 90", readings)):
        print(f"Mean error, {label}: {np.mean([abs(readings[shot] - shot.pan) for shot in shots]):.1f}")
    print(f"Mean error, retaken copies: {np.mean(retaken_errors):.1f}")
    for pan in range(15, 91, 15):
        turned = [yaw * np.sign(shot.pan) for shot, yaw in readings.items() if abs(shot.pan) == pan]
        print(f"Mean reading at {pan}: {np.mean(turned):.1f}")
    sweeps: dict[tuple[int, int], list[int]] = {}
    for shot in sorted(level, key=readings.__getitem__):
        sweeps.setdefault((shot.person, shot.series), []).append(shot.pan)
    print(
        f"Sweeps that read in order: {sum(pans == list(POSES) for pans in sweeps.values())} of {len(sweeps)}"
    )


def all_examples(head_pose: Path, models: Path) -> list[Example]:
    network, random = YuNetNetwork(models), np.random.default_rng(0)
    shots = [shot for shot in open_dataset(head_pose, Layout.HEAD_POSE).shots if abs(shot.tilt) <= 30]
    return [found for shot in tracked(shots, "Looking") for found in examples_of(network, shot, random)]


def write(faces: Path, models: Path, output: Path) -> None:
    np.save(output, fit(all_examples(faces / "headpose", models)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path)
    parser.add_argument("head_pose", type=Path)
    report(all_examples(**vars(parser.parse_args())))
