"""Photos taken in poor light: how to see the face in them, and what to tell the photographer."""

from dataclasses import replace

import cv2
import numpy as np

from facecore.arrays import Pixels
from facecore.imaging.crop import Face, centred_face, crop

# Grey levels of a face's brightest part. Dark skin in good light is well above DIM.
DIM, WELL_LIT = 70, 190


def even_out(image: Pixels) -> Pixels:
    """Remove most of the light that varies slowly, or between left and right, for the detector."""
    logs = np.log(image + np.float32(4))  # light multiplies, so its logarithm can be subtracted
    columns = logs[len(logs) // 4 : len(logs) - len(logs) // 4].mean(axis=0)
    logs -= 0.35 * (columns - columns[::-1])
    width = (int(0.35 * min(image.shape)) | 1,) * 2
    logs -= 0.7 * cv2.blur(cv2.blur(logs, width), width)
    standard = (logs - logs.mean()) / (logs.std() + 0.03)
    return np.asarray(128 + 127 * np.tanh(standard / 2.5), dtype=np.uint8)


def brightened(photo: Pixels, face: Face) -> Pixels:
    """Turn up a photo whose face is dim. Cropping first would round its few grey levels away."""
    highlight = _highlight(_middle(photo, face))
    if not 0 < highlight < DIM:
        return photo
    bright = cv2.convertScaleAbs(photo, alpha=WELL_LIT / highlight)
    # The noise has been turned up too. A slight blur takes more of it than of the face.
    return np.asarray(cv2.GaussianBlur(bright, (0, 0), face.size / 160), dtype=np.uint8)


def light_advice(photo: Pixels, face: Face | None = None) -> str:
    """Return one sentence on what to change about the light, or "" if it looks fine."""
    whole = centred_face(photo.shape)
    middle = _middle(photo, face or replace(whole, size=0.5 * whole.size))
    if _highlight(middle) < DIM:
        if np.mean(photo > WELL_LIT) > 0.2:
            return "The light is behind the head. Turn to face the window or the lamp."
        return "The photo is dark. Switch on a light, or move nearer to one."
    darker, lighter = sorted(float(half.mean()) for half in np.hsplit(middle, 2))
    if lighter > 2.5 * darker:
        return "One side is in shadow. Turn towards the light, so that it falls on both cheeks."
    return ""


def _middle(photo: Pixels, face: Face) -> Pixels:
    """The eyes, nose and mouth, without the wall behind them."""
    return crop(photo, replace(face, size=0.6 * face.size), (32, 32))


def _highlight(image: Pixels) -> float:
    return float(np.percentile(image, 98))
