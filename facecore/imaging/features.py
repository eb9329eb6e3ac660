"""Descriptions of a face. Each maps images (n, height, width) to rows, and learns nothing."""

from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.fft import dctn, idctn

from facecore.arrays import Floats, Indices, Pixels, Shape
from facecore.imaging.crop import FACE_SHAPE, resize

SIDE = FACE_SHAPE[0]
DCT_COEFFICIENTS = 60


def pixels(images: Pixels) -> Pixels:
    """The grey levels themselves, row after row."""
    return images.reshape(len(images), -1)


@cache
def zigzag(shape: Shape) -> Indices:
    """Flat positions from low to high frequency, along alternating diagonals as in JPEG."""
    row, column = np.indices(shape).reshape(2, -1)
    return np.lexsort((np.where((row + column) % 2, row, column), row + column))


def dct(images: Pixels, count: int = DCT_COEFFICIENTS) -> Floats:
    """The first `count` coefficients of the 2-D cosine transform, in zigzag order."""
    spectrum = dctn(images.astype(np.float64), axes=(1, 2), norm="ortho")
    return np.asarray(spectrum.reshape(len(images), -1)[:, zigzag(images.shape[1:])[:count]])


def inverse_dct(coefficients: Floats, shape: Shape) -> Floats:
    """The rows of pixels that these leading zigzag coefficients describe."""
    spectrum = np.zeros((len(coefficients), shape[0] * shape[1]))
    spectrum[:, zigzag(shape)[: coefficients.shape[1]]] = coefficients
    images = idctn(spectrum.reshape(-1, *shape), axes=(1, 2), norm="ortho")
    return np.asarray(images.reshape(spectrum.shape))


def hog(images: Pixels) -> Floats:
    """Histograms of 12 gradient directions in 8-pixel cells (Dalal and Triggs, 2005)."""
    # The last three: gamma correction, OpenCV's default levels, and signed gradients.
    descriptor = cv2.HOGDescriptor(
        FACE_SHAPE, (16, 16), (8, 8), (8, 8), 12, 1, -1, 0, 0.2, True, 64, True
    )
    return _unit_rows(np.array([descriptor.compute(image) for image in standard_size(images)]))


def gabor(images: Pixels) -> Floats:
    """Strength of waves of 3 lengths and 8 directions on an 8x8 grid (Liu and Wechsler, 2002)."""
    count = len(images)
    roots = np.sqrt(standard_size(images), dtype=np.float32)
    roots -= roots.mean(axis=(1, 2), keepdims=True)
    bands = []
    for wavelength in (4, 7, 11):
        down, across = _gabor_filters(wavelength)
        # A Gabor filter is separable: one matrix product along rows, one along columns.
        sizes = np.abs(down @ (roots[:, None] @ across).view(np.complex64))
        sizes = sizes[:, :, ::2] + sizes[:, :, 1::2]
        strength = sizes[..., ::2] + sizes[..., 1::2]
        # Dividing by the local contrast makes shadow and light look alike.
        contrast = np.linalg.norm(strength, axis=1, keepdims=True)
        strength /= contrast + 0.1 * contrast.mean(axis=(2, 3), keepdims=True) + 1e-6
        bands.append(_unit_rows(strength.reshape(count, -1) ** 0.7))
    return _unit_rows(np.hstack(bands))


@cache
def _gabor_filters(wavelength: int) -> tuple[NDArray[np.complex64], Floats]:
    """The vertical and horizontal halves of 8 filters, each centred on every 4th pixel."""
    offset = np.arange(SIDE) - np.arange(1.5, SIDE, 4)[:, None]
    envelope = np.exp(-0.5 * (offset / (0.6 * wavelength)) ** 2)
    angle = np.arange(8)[:, None, None] * np.pi / 8
    down, across = (
        (envelope * np.exp(2j * np.pi * offset * part / wavelength)).astype(np.complex64)
        for part in (np.sin(angle), np.cos(angle))
    )
    return down, np.ascontiguousarray(across.swapaxes(1, 2)).view(np.float32)


def lbp_codes(images: Pixels) -> Pixels:
    """For each pixel, a bit for each of 8 neighbours: whether it is at least as bright."""
    images, radius = standard_size(images), 2
    padded = np.pad(images, ((0, 0), (radius, radius), (radius, radius)), mode="edge")
    codes = np.zeros_like(images)
    for bit, (y, x) in enumerate([(0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0), (1, 0)]):
        neighbour = padded[:, y * radius : y * radius + SIDE, x * radius : x * radius + SIDE]
        codes |= (neighbour >= images).view(np.uint8) * np.uint8(1 << bit)
    return codes


def lbp(images: Pixels) -> Floats:
    """Histograms of uniform local binary patterns on a 6x6 grid (Ahonen et al., 2006)."""
    codes, grid = lbp_codes(images), 6
    # The 58 patterns with at most two changes round the circle get a bin each; the rest share one.
    pattern = np.arange(256)
    uniform = np.bitwise_count(pattern ^ (pattern >> 1 | (pattern & 1) << 7)) <= 2
    bins = np.where(uniform, np.cumsum(uniform) - 1, 58)
    band = np.arange(SIDE) * grid // SIDE
    cells = (band[:, None] * grid + band).ravel() * 59
    counts = [np.bincount(cells + bins.take(c.ravel()), minlength=grid**2 * 59) for c in codes]
    return _unit_rows(np.sqrt(np.array(counts, dtype=np.float32)))


def texture(images: Pixels) -> Floats:
    """HOG, Gabor and LBP side by side, with equal weight."""
    images = standard_size(images)
    return np.hstack([hog(images), gabor(images), lbp(images)])


def standard_size(images: Pixels) -> Pixels:
    if images.shape[1:] == FACE_SHAPE:
        return np.ascontiguousarray(images)
    return np.array([resize(image, FACE_SHAPE) for image in images])


def _unit_rows(rows: Floats) -> Floats:
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9))
