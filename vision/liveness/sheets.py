"""The starting points for `flatness`: a coarse search over the width, shear and shift of a flat picture."""

from itertools import product

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vision.liveness.sides import MARGIN, SIDE, WAYS, WIDTH, Floats, detail, halved, sampled

SQUEEZES = (0.3, 0.4, 0.55, 0.75, 1.0, 1.3, 1.7)  # the width of the sheet, against what it was
SHEARS = (0, -0.25, 0.25)
KEPT = 2  # guesses for each side
BLUR = 0.5

# The search is at half size.
ROWS, SEARCHED = SIDE // 2, SIDE // 2 + MARGIN
COLUMNS = (WIDTH + 1) // 2
SHIFTS = SEARCHED - COLUMNS + 1
# Where one step across a sheet, and one step down it, lead in the later view.
SHEETS = 2 * np.array([[[squeeze, 0], [shear, 1]] for squeeze, shear in product(SQUEEZES, SHEARS)])


def likeliest_sheets(sides: Floats, source: Floats) -> Floats:
    """For each side, a few 2 x 3 matrices that take 1, x and y (from -1 to 1) into the source."""
    smooth = np.asarray(cv2.GaussianBlur(source, (0, 0), 0.7), np.float32)
    undone = detail(sampled(smooth, _SHEET_PIXELS, SEARCHED), BLUR)
    scores = _correlations(undone, detail(halved(sides), BLUR))
    best = np.argsort(-scores.max(axis=2), kind="stable")[:, :KEPT]
    top, left = np.divmod(np.take_along_axis(scores.argmax(axis=2), best, axis=1), SHIFTS)
    sheets, reach = SHEETS[best] * np.array([[[[way, 1]]] for way in WAYS]), (SIDE - 1) / 4
    middles = _places(sheets, np.stack([left, top], axis=-1)[..., None] + reach)
    return np.concatenate([middles, sheets * reach], axis=-1, dtype=np.float32)


def _places(sheets: Floats, points: Floats) -> Floats:
    """Where these columns of x and y lie in the later view."""
    return (sheets @ (points - (SEARCHED - 1) / 2) + SEARCHED - 0.5).astype(np.float32)


def _correlations(undone: Floats, sides: Floats) -> Floats:
    """Normalised cross-correlations, as sides x sheets x shifts. One matrix product computes them all."""
    bands = sliding_window_view(undone.reshape(len(undone), -1), ROWS * SEARCHED, axis=1)[:, ::SEARCHED]
    centred = sides - sides.mean(axis=(2, 3), keepdims=True)
    products = bands.reshape(-1, ROWS * SEARCHED) @ _at_every_shift(centred).T
    sums, squares = ((_BANDS @ values).reshape(-1, SEARCHED) @ _MASKS.T for values in (undone, undone**2))
    spreads = np.sqrt(np.maximum(squares - sums**2 / (ROWS * COLUMNS), 1e-6))
    scores = (products / spreads).reshape(len(undone), -1, len(sides), SHIFTS)
    return np.moveaxis(scores, 2, 0).reshape(len(sides), len(undone), -1)


def _at_every_shift(sides: Floats) -> Floats:
    """A row for each side and shift: a band of the searched view that holds only that side."""
    bands = np.zeros((len(sides), SHIFTS, sides.shape[-2], SEARCHED), np.float32)
    for shift in range(SHIFTS):
        bands[:, shift, :, shift : shift + sides.shape[-1]] = sides[:, 0]
    unmirrored = [band[..., ::way] for band, way in zip(bands, WAYS, strict=True)]
    return np.reshape(unmirrored, (len(sides) * SHIFTS, -1))


_SHEET_PIXELS = _places(SHEETS, np.indices((SEARCHED, SEARCHED), np.float32)[::-1].reshape(2, -1))
_BANDS = sliding_window_view(np.eye(SEARCHED, dtype=np.float32), ROWS, axis=0).sum(axis=-1)
_MASKS = _at_every_shift(np.ones((len(WAYS), 1, 1, COLUMNS), np.float32))
