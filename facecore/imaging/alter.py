"""Deliberate changes to faces: damage to test a method, and copies to train one."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from facecore.arrays import Floats, Pixels
from facecore.imaging.crop import centred_face, crop

LIGHTINGS = ("normal", "centre", "left", "right")


def reframe(image: Pixels, *, right: float = 0, tilt: float = 0, zoom: float = 1) -> Pixels:
    """Move, turn or enlarge the picture inside its frame."""
    whole = centred_face(image.shape)
    target = replace(whole, x=whole.x + right, size=whole.size * zoom, tilt=tilt)
    return crop(image, whole, (image.shape[0], image.shape[1]), target)


def shade(image: Pixels, percent: float) -> Pixels:
    """Darken the picture towards its right edge, as a lamp on the left would."""
    across = np.linspace(-1, 1, image.shape[1])
    return _clip(image * (1 - percent / 100 / (1 + np.exp(-4 * across))))


def simulate_lighting(image: Pixels, lighting: str) -> Pixels:
    """Shade a photo as if lit from the picture's left, right or centre."""
    if lighting == "left":
        return shade(image, 55)
    if lighting == "right":
        return shade(image[:, ::-1], 55)[:, ::-1]
    if lighting == "centre":
        return _clip(image * (1.15 - 0.5 * np.linspace(-1, 1, image.shape[1]) ** 2))
    return image


def _blur(image: Pixels, radius: float) -> Pixels:
    return np.asarray(cv2.GaussianBlur(image, (0, 0), radius), dtype=np.uint8) if radius else image


def _cover(image: Pixels, percent: float) -> Pixels:
    covered = image.copy()
    covered[round(len(image) * (1 - percent / 100)) :] = 40
    return covered


def _noise(image: Pixels, level: float) -> Pixels:
    # Seeded by the picture, so that each face has its own noise and keeps it.
    return _clip(image + level * np.random.default_rng(int(image.sum())).normal(size=image.shape))


def _clip(values: Floats) -> Pixels:
    return np.asarray(np.rint(np.clip(values, 0, 255)), dtype=np.uint8)


@dataclass(frozen=True)
class Damage:
    """One way to spoil a photo, from an amount of 0 up to `most`."""

    apply: Callable[[Pixels, float], Pixels]
    most: float
    unit: str

    def spell(self, amount: float) -> str:
        return f"{amount:g}{'' if self.unit.startswith('%') else ' '}{self.unit}"


DAMAGES = {
    "Shift": Damage(lambda image, amount: reframe(image, right=amount), 10, "pixels"),
    "Tilt": Damage(lambda image, amount: reframe(image, tilt=amount), 40, "degrees"),
    "Shade": Damage(shade, 100, "% darker"),
    "Blur": Damage(_blur, 5, "pixels"),
    "Cover": Damage(_cover, 70, "% covered"),
    "Noise": Damage(_noise, 80, "grey levels"),
}


def training_copies(images: Pixels) -> list[Pixels]:
    """The images mirrored, a little larger and a little smaller."""
    zoomed = [np.array([reframe(image, zoom=zoom) for image in images]) for zoom in (1.1, 0.9)]
    return [images[:, :, ::-1], *zoomed]
