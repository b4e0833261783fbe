"""Measure the range of each of SFace's activations, which sets its step size in 8-bit quantisation.

The data is the Head Pose Image Database (N. Gourier, D. Hall, J. L. Crowley, Pointing 2004) and the ORL
Database of Faces (Olivetti Research Laboratory, Cambridge). New ranges move every embedding a little.
"""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from research.evaluation.datasets import Layout, Shot, open_dataset
from research.evaluation.progress import tracked
from research.fitting.other_cameras import retaken
from vision.detectors.yunet import YuNetDetector
from vision.detectors.yunet.detector import onto_template
from vision.faces import Box
from vision.images import Pixels
from vision.model_files import SFACE
from vision.networks.published import Published
from vision.networks.runtime import Session
from vision.networks.sface_layers import SIDE, layers, start

SHOTS_PER_SET = 400
PERCENTILE = 97  # of the faces' peaks: one odd face should not coarsen every step
# Later layers get 40% of headroom, because they respond to kinds of face that these sets lack.
EARLY_LAYERS, LATE_HEADROOM = 11, np.float32(1.4)
ALIGNED_FACE = Box(14, 2, 84, 112)


def peak_meter(published: Published) -> Session:
    """The exact network, giving the greatest magnitude of each channel before PRelu, with headroom."""
    graph, result = start()
    peaks = []
    for index, layer in enumerate(layers(published)):
        result = graph.convolve(result, layer.convolution)
        peak = graph.add("ReduceMax", graph.add("Abs", result), [2, 3], keepdims=0)
        peaks.append(peak if index < EARLY_LAYERS else graph.add("Mul", peak, LATE_HEADROOM))
        result = graph.add("PRelu", result, layer.slopes[:, None, None])
    return Session(graph.finish(graph.add("Concat", *peaks, axis=1)))


def faces_of(detector: YuNetDetector, shot: Shot, random: np.random.Generator) -> Iterator[Pixels]:
    photo = shot.photo()
    for face in detector.detect(photo)[:1]:
        # Not `detector.align`, whose refinements would move the ranges, and with them every embedding.
        aligned = photo.warp(onto_template(face, profile_zoom=0), (SIDE, SIDE), cv2.BORDER_CONSTANT)
        yield aligned
        yield retaken(aligned, ALIGNED_FACE, random)
        yield retaken(aligned[:, ::-1], ALIGNED_FACE, random)


def write(faces: Path, models: Path, output: Path) -> None:
    random = np.random.default_rng(0)
    detector, meter = YuNetDetector(models), peak_meter(Published(SFACE.read(models)))
    sets = open_dataset(faces / "headpose", Layout.HEAD_POSE), open_dataset(faces / "orl", Layout.ORL)
    shots = [each.shots[i] for each in sets for i in random.permutation(len(each.shots))[:SHOTS_PER_SET]]
    peaks = [
        meter.run(np.asarray(cv2.cvtColor(face, cv2.COLOR_BGR2RGB)))[0]
        for shot in tracked(shots, "Measuring")
        for face in faces_of(detector, shot, random)
    ]
    np.save(output, np.percentile(peaks, PERCENTILE, axis=0).astype(np.float32))
