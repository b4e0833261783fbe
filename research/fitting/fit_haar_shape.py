"""Fit the Haar detector's landmark, yaw and face-likeness coefficients.

The faces and their yaw labels are the Head Pose Image Database (N. Gourier, D. Hall and J. L. Crowley,
"Estimating Face Orientation from Robust Detection of Salient Facial Features", Pointing 2004). The landmarks
are model-labelled, by YuNet. Backdrops and false faces come from scikit-image's sample pictures.
Run by itself, it writes nothing, and prints the errors on people who were left out of the fit.
"""

import argparse
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from research.evaluation.datasets import Shot
from research.evaluation.progress import tracked
from research.fitting.haar_examples import Example, disguised, false_faces, labelled_faces, level_shots
from vision.detectors.haar import HaarDetector
from vision.detectors.haar.shape import SIDE_YAW, SPANS, Floats, Shape, ShapeModel

DISGUISES = 5  # of each image
RIDGE, TURN_RIDGE = 250.0, 1000.0
SIDE_OVERLAP = 15  # degrees that the front and side regressions share, so that they agree where they meet
FOUND, LOST = 0.3, 0.8  # a shape's distance from the truth, in units


@dataclass
class Track:
    """One starting box on its way through the rounds."""

    example: Example
    shape: Shape

    def __post_init__(self) -> None:
        self.began_on_face = self.error < LOST

    @property
    def error(self) -> float:
        truth = self.example.truth
        if truth is None:
            return np.inf
        return float(np.abs(self.shape.points - truth.points).mean() / abs(truth.frame.unit))

    def belongs_to(self, side: int) -> bool:
        turned = abs(self.shape.yaw) - SIDE_YAW
        return turned > -SIDE_OVERLAP if side else turned < SIDE_OVERLAP

    def reading(self, span: float, side: int, turn: int) -> tuple[Floats, bool]:
        mirror = self.shape.yaw < 0 if side else bool(turn % 2)
        return self.shape.describe(self.example.pyramid, span, mirror), mirror


def fit_round(tracks: list[Track], span: float, side: int) -> Floats:
    patches, answers = [], []
    for turn, track in enumerate(tracks):
        if track.example.truth and track.began_on_face and track.error < LOST and track.belongs_to(side):
            patch, mirror = track.reading(span, side, turn)
            patches.append(patch)
            answers.append(track.shape.encode(track.example.truth, mirror))
    return ridge(np.array(patches), np.array(answers), RIDGE)


def fit_turn(tracks: list[Track]) -> Floats:
    found = [(track, truth) for track in tracks if (truth := track.example.truth) and track.error < FOUND]
    patches = np.array([track.shape.asymmetry(track.example.pyramid) for track, _ in found])
    return ridge(patches, np.array([truth.yaw / 90 for _, truth in found], np.float32), TURN_RIDGE)


def ridge(patches: Floats, answers: Floats, strength: float) -> Floats:
    penalty = np.diag([strength] * (patches.shape[1] - 1) + [1e-3])  # next to none on the intercept
    return np.linalg.solve(patches.T @ patches + penalty, patches.T @ answers).T


def fit_likeness(tracks: list[Track], side: int) -> Floats:
    clear = [track for track in tracks if track.belongs_to(side) and not FOUND < track.error < LOST]
    features = np.array([track.reading(SPANS[-1], side, turn)[0] for turn, track in enumerate(clear)])
    classifier = LogisticRegression(C=0.1, class_weight="balanced", max_iter=300)
    classifier.fit(features[:, :-1], [track.error <= FOUND for track in clear])
    return np.append(classifier.coef_, classifier.intercept_)


def fit(examples: list[Example]) -> ShapeModel:
    tracks = [Track(example, start) for example in examples for start in example.starts]
    size = len(tracks[0].reading(SPANS[0], 0, 0)[0])
    model = ShapeModel(*(np.zeros((*shape, size), np.float32) for shape in [(len(SPANS), 2, 11), (2,), ()]))
    for number, span in tracked(list(enumerate(SPANS)), "Fitting the rounds"):
        if number:
            for track in tracks:
                track.shape, _ = model.step(track.example.pyramid, track.shape, number - 1)
        model.rounds[number] = [fit_round(tracks, span, side) for side in (0, 1)]
    model.likeness[:] = [fit_likeness(tracks, side) for side in (0, 1)]
    model.turn[:] = fit_turn(tracks)
    return model


def cross_validate(examples: list[Example], shots: list[Shot], folds: int) -> None:
    errors = []
    for fold in range(folds):
        detector = HaarDetector(fit([e for e in examples if e.person is None or e.person % folds != fold]))
        for shot in shots:
            if shot.person % folds == fold and abs(shot.pan) <= 75:
                faces = detector.detect(shot.photo())
                errors.append((shot.tilt, abs(faces[0].yaw - shot.pan) if faces else np.nan))
    tilts, missed_by = np.array(errors).T
    for label, rows in ("tilt 0", missed_by[tilts == 0]), ("tilt within 30", missed_by):
        print(f"{label}: {np.isfinite(rows).mean():.1%} found, mean yaw error {np.nanmean(rows):.1f} degrees")


def all_examples(head_pose: Path, models: Path) -> list[Example]:
    random, faces = np.random.default_rng(0), labelled_faces(head_pose, models)
    examples = [disguised(face, random) for face in tracked(faces * DISGUISES, "Disguising faces")]
    return examples + false_faces(random)


def write(faces: Path, models: Path, output: Path) -> None:
    model = fit(all_examples(faces / "headpose", models))
    np.savez(output, rounds=model.rounds.astype(np.float16), likeness=model.likeness, turn=model.turn)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("head_pose", type=Path)
    parser.add_argument("models", type=Path)
    parser.add_argument("--folds", type=int, default=3)
    given = parser.parse_args()
    cross_validate(all_examples(given.head_pose, given.models), level_shots(given.head_pose), given.folds)
