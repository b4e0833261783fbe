"""Fit the files that ship in `vision/`, each after those that it depends on. `make fit` runs this.

FACES holds headpose/ (Gourier, Hall and Crowley), orl/ (Olivetti Research Laboratory) and lfw/ (Huang et al.,
in the crowd layout). A method's name stands for its thresholds.
"""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

from research.fitting import calibrate_sface, fit_haar_shape, fit_lbph_nuisance, fit_thresholds, fit_yunet_yaw
from vision import thresholds
from vision.detectors.haar import shape
from vision.detectors.yunet import yaw
from vision.methods import METHODS, lbph
from vision.networks import sface_integers

# The shipped file, and a function of the faces' folder, the models' folder and the file to write.
FITS: dict[str, tuple[Path, Callable[[Path, Path, Path], None]]] = {
    "yaw": (yaw.COEFFICIENTS, fit_yunet_yaw.write),
    "ranges": (sface_integers.RANGES, calibrate_sface.write),
    "shape": (shape.COEFFICIENTS, fit_haar_shape.write),
    "nuisance": (lbph.NUISANCE, fit_lbph_nuisance.write),
    **{name: (thresholds.FITTED, partial(fit_thresholds.write, name)) for name in METHODS},
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("faces", type=Path)
    parser.add_argument("models", type=Path)
    parser.add_argument("fits", nargs="*", default=list(FITS), help=f"default: {' '.join(FITS)}")
    arguments = parser.parse_args()
    if unknown := set(arguments.fits) - set(FITS):
        parser.error(f"there is no fit called {min(unknown)}")
    for name, (file, write) in FITS.items():
        if name in arguments.fits:
            write(arguments.faces, arguments.models, file)
