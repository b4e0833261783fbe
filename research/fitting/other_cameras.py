"""Redraws a picture as another camera in another room might take it, so a fit does not learn one room."""

import cv2
import numpy as np

from vision.faces import Box
from vision.images import Pixels


def retaken(pixels: Pixels, face: Box, random: np.random.Generator) -> Pixels:
    """With a new backdrop, side light, exposure, contrast, colour cast, sharpness and noise."""
    height, width = pixels.shape[:2]
    rows, columns = np.indices((height, width, 1), np.float32)[:2]
    across, down = (columns - face.x) / face.width - 0.5, (rows - face.y) / face.height - 0.5

    cells = random.choice([3, 8, 30])
    pattern = random.uniform(0, 100, (cells, cells, 3)) + random.uniform(0, 150, (cells, cells, 1))
    backdrop = cv2.resize(pattern, (width, height), interpolation=int(random.integers(2)))
    outside = np.clip((np.hypot(across, down) - random.uniform(0.55, 0.85)) * 12, 0, 1)
    image = (pixels * (1 - outside) + backdrop * outside) / 255

    image **= np.exp(random.normal(0, 0.3))
    image *= np.exp(across.clip(-0.6, 0.6) * random.normal(0, 0.8) + random.normal(0, 0.25))
    image *= random.uniform(0.8, 1.2, 3)
    image += (image - image.mean()) * random.uniform(-0.3, 0.6)
    if random.random() < 0.2:
        image[:] = image.mean(axis=2, keepdims=True)

    soft = cv2.GaussianBlur(image, (0, 0), face.height * random.uniform(0.004, 0.016))
    image = soft + (image - soft) * random.uniform(0, 2.5)
    image += random.normal(0, random.uniform(0, 0.03), image.shape)
    return (image * 255).clip(0, 255).astype(np.uint8)
