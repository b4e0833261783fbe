"""For the papers' experiments, where skipping a damaged file would quietly change the protocol."""

from research.evaluation.datasets import DatasetError, Shot
from vision.images import Photo
from vision.problems import UnusableImageError


def read_photo(shot: Shot) -> Photo:
    try:
        return shot.photo()
    except UnusableImageError as error:
        raise DatasetError(f"Cannot use {shot.path}: {error.problem.replace('_', ' ')}.") from error
