"""The straight edges of a phone or a sheet around a face.

Rooms have straight edges too, but a person stands in front of them. So what tells is an outline that cuts
through the body: below the chin, or down both shoulders.
"""

from enum import IntEnum
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from vision.faces import Box
from vision.images import Photo, Pixels

SHORT_SIDE = 120  # of the picture that is searched
MIN_STEP = 0.04  # across an edge, as a share of the picture's mean brightness
STRAIGHT = 2  # how many times steeper the picture is across an edge than along it
MIN_COVER = 0.8  # of a line, from beside the face to each of its corners
MAX_SLANT, MAX_SKEW = np.radians(14), 0.15  # from upright, and a corner from square
BORDER = 2  # some cameras darken their outermost pixels
MOST_LINES = 30  # on each side of the face
ABOVE_HAIR = 0.5  # face heights over the face: long hair has straight sides, but they end lower
BELOW_CHIN = 1.4  # face heights from its top
HEAD_HEIGHT = 1.5  # face heights
HEAD_WIDTH, SHOULDER_WIDTH = 1.35, 2.6  # in face widths
ROOM_STEP, IN_ROOM = 0.07, 0.8  # an edge of the blurred room, and the share of a line that must lie on one

Mask = NDArray[np.bool_]
Floats = NDArray[np.floating]


class Outline(IntEnum):
    NONE = 0
    PARTIAL = 1  # some of its sides, as of a phone that nearly fills the frame
    CLOSED = 2


class _Lines(NamedTuple):
    """The candidate lines on one side of the face. Line 0 is the picture's border.

    They are nearly vertical: horizontal lines are found in the transposed picture.
    """

    start: Floats  # the column in the first row
    slope: Floats
    new: Mask  # neither the border nor an edge of the room
    covered: Floats  # lines x rows: how many of the rows so far have an edge on the line
    middle: int  # the row beside the middle of the face

    @property
    def columns(self) -> Floats:
        return self.start + self.slope * self.middle

    def reach(self, rows: Floats) -> Mask:
        """Whether each line runs from the face to each of these rows, as far as they are in the picture."""
        ends = rows.astype(int).clip(0, self.covered.shape[1] - 1)
        covered = np.take_along_axis(self.covered, ends, axis=1) - self.covered[:, self.middle, None]
        return np.abs(covered) >= MIN_COVER * np.abs(ends - self.middle)


def outline(photo: Photo, box: Box, room: Pixels | None) -> Outline:
    """How much of an outline surrounds the face. The empty room's edges, such as a door, do not count."""
    scale = min(SHORT_SIDE / min(photo.width, photo.height), 1)
    x, y, width, height = (value * scale for value in box)
    rows, columns = (
        slice(round(at + 0.1 * size), round(at + 0.9 * size)) for at, size in ((y, height), (x, width))
    )
    upright, level = _edges(photo.pixels(scale), MIN_STEP)
    known_upright, known_level = _room_edges(room, upright.shape)
    left, right = _lines(upright, known_upright, rows, columns)
    top, bottom = _lines(level.T, known_level.T, columns, rows)
    if not (bottom.new.any() or (left.new.any() and right.new.any())):  # as in most frames of a real person
        return Outline.NONE

    # From here on, an array has a row for each left line and a column for each right one.
    def joined_by(ends: _Lines) -> tuple[Mask, Mask]:
        """Which pairs of sides are joined by any of these lines, and which by one that is not in the room."""
        first, second = _corners(left, ends), _corners(right, ends)
        return first[:, 1:] @ second[:, 1:].T, first[:, ends.new] @ second[:, ends.new].T

    def both_reach(row: float) -> Mask:
        return np.outer(left.reach(np.array([[row]])), right.reach(np.array([[row]])))

    (capped, newly_capped), (floored, cut_below) = joined_by(top), joined_by(bottom)
    tall = both_reach(y - ABOVE_HAIR * height)
    sides = np.add.outer(np.arange(len(left.start)) > 0, np.arange(len(right.start)) > 0, dtype=int)
    others = (sides + capped)[cut_below & (capped | tall)].max(initial=0)
    if others >= 2:
        return Outline.CLOSED

    apart = np.add.outer(-left.columns, right.columns) / width
    parallel = np.abs(np.subtract.outer(left.slope, right.slope)) < MAX_SKEW
    pairs = np.outer(left.new, right.new) & parallel
    cut_shoulders = pairs & (apart < SHOULDER_WIDTH) & (capped | tall) & both_reach(len(level))
    arch = pairs & newly_capped & (floored | both_reach(y + BELOW_CHIN * height))
    not_hair = (apart > HEAD_WIDTH) & (capped | (y > ABOVE_HAIR / 2 * height))
    if room is not None and ((cut_shoulders | arch) & not_hair).any():  # with no room, it may be a door frame
        return Outline.CLOSED
    bracket = any(_is_bracket(side, top, bottom, height) for side in (left, right))
    return Outline.PARTIAL if others or bracket or (cut_shoulders | arch).any() else Outline.NONE


def _is_bracket(side: _Lines, top: _Lines, bottom: _Lines, face_height: float) -> bool:
    """Whether three edges enclose more than a head. The fourth may be lost against a wall of its colour."""
    joined = _corners(side, top)[side.new].T @ _corners(side, bottom)[side.new]
    taller = np.add.outer(-top.columns, bottom.columns) > HEAD_HEIGHT * face_height
    return bool((joined & taller & np.outer(top.new, bottom.new)).any())


def _edges(pixels: Pixels, step: float) -> tuple[Mask, Mask]:
    """Masks of the vertical edges and of the horizontal ones."""
    slopes = (cv2.Sobel(pixels, cv2.CV_16S, *order) for order in ((1, 0), (0, 1)))
    across, down = (
        cv2.cvtColor(cv2.convertScaleAbs(slope, alpha=0.25), cv2.COLOR_BGR2GRAY) for slope in slopes
    )
    least = max(round(step * cv2.mean(pixels)[1]), 2)
    return (across > least) & (across // STRAIGHT >= down), (down > least) & (down // STRAIGHT >= across)


def _room_edges(room: Pixels | None, shape: tuple[int, ...]) -> list[Mask]:
    if room is None:
        return [np.zeros(shape, bool)] * 2
    return [cv2.resize(mask.view(np.uint8), shape[::-1]).view(bool) for mask in _edges(room, ROOM_STEP)]


def _lines(edges: Mask, known: Mask, rows: slice, columns: slice) -> list[_Lines]:
    """The nearly vertical lines that run the face's whole height: those on its left, then on its right."""
    height, width = edges.shape
    edges = edges.copy()
    edges[:, :BORDER] = edges[:, -BORDER:] = edges[rows, columns] = False
    votes = round(MIN_COVER * (rows.stop - rows.start))
    found = cv2.HoughLines(
        edges.view(np.uint8), 1, np.radians(1), votes, min_theta=-MAX_SLANT, max_theta=MAX_SLANT
    )
    distance, angle = np.empty((2, 0)) if found is None else found[:, 0].T  # the longest first
    start, slope, middle = (
        distance / np.cos(angle),
        -np.tan(angle),
        min((rows.start + rows.stop) // 2, height - 1),
    )
    edges[:, :-1] |= edges[:, 1:]  # a line passes between two columns
    border = np.zeros_like(edges)
    border[:, :BORDER] = border[:, -BORDER:] = True

    def along(mask: Mask, lines: NDArray[np.int_], part: slice = slice(None)) -> Mask:
        down = np.arange(height)[part]
        return mask[down, (start[lines, None] + slope[lines, None] * down).astype(int).clip(0, width - 1)]

    def side(lines: NDArray[np.int_], column: int) -> _Lines:
        lines = lines[along(edges, lines, rows).sum(axis=1) >= votes][:MOST_LINES]
        on_edge = along(edges, lines)
        new = (along(known, lines) & on_edge).sum(axis=1) < IN_ROOM * on_edge.sum(axis=1)
        covered = np.vstack([np.ones(height), on_edge | along(border, lines)]).cumsum(axis=1)
        return _Lines(
            np.append(column, start[lines]),
            np.append(0, slope[lines]),
            np.append(False, new),
            covered,
            middle,
        )

    beside = start + slope * middle
    return [
        side(np.flatnonzero(beside < columns.start), 0),
        side(np.flatnonzero(beside > columns.stop), width - 1),
    ]


def _corners(upright: _Lines, level: _Lines) -> Mask:
    """A matrix of which vertical lines meet which horizontal ones at about a right angle."""
    start, slope = upright.start[:, None], upright.slope[:, None]
    rows = (level.start + level.slope * start) / (1 - level.slope * slope)
    square = np.abs(slope + level.slope) < MAX_SKEW
    square[0] = square[:, 0] = True  # a line may leave the picture at any angle
    return square & upright.reach(rows) & level.reach((start + slope * rows).T).T
