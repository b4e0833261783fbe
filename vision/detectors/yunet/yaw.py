"""Yaw from a close look: a linear model predicts its sines and cosines, and the best-fitting angle wins.

Regressing the angle directly would underestimate it near a profile. The coefficients come from
research/fitting/fit_yunet_yaw.py, fitted on the Head Pose Image Database (N. Gourier, D. Hall, J. L. Crowley,
"Estimating Face Orientation from Robust Detection of Salient Facial Features", Pointing 2004).
"""

from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from vision.networks.published import Floats

COEFFICIENTS = Path(__file__).with_suffix(".npy")
FREQUENCIES = np.array([1, 1.5, 2, 3])
MIRRORED = np.repeat([-1, 1], len(FREQUENCIES))  # a mirror negates the sines
ANGLES = np.linspace(-90, 90, 721)


def harmonics(yaw: ArrayLike) -> Floats:
    phases = np.radians(yaw)[..., None] * FREQUENCIES
    return np.concatenate([np.sin(phases), np.cos(phases)], axis=-1).astype(np.float32)


HARMONICS = harmonics(ANGLES)


def estimate_yaw(coefficients: Floats, descriptions: Floats) -> float:
    """`coefficients` has a row for each number of a description, and the offsets last."""
    straight, mirrored = descriptions @ coefficients[:-1] + coefficients[-1]
    return float(ANGLES[np.argmax(HARMONICS @ (straight + MIRRORED * mirrored))])
