"""Ways to undo uneven light. Each maps images (n, height, width) to the same shape."""

import cv2
import numpy as np

from facecore.arrays import Pixels


def unchanged(images: Pixels) -> Pixels:
    return images


def equalise(images: Pixels) -> Pixels:
    """Spread each image's grey levels evenly from black to white."""
    return np.array([cv2.equalizeHist(image) for image in images], dtype=np.uint8)


def retina(images: Pixels) -> Pixels:
    """Gamma, difference of Gaussians and contrast equalisation (Tan and Triggs, 2010)."""
    alpha, tau = 0.1, 10.0
    gamma = (images.astype(np.float32) + 1) ** 0.2
    gamma -= gamma.min(axis=(1, 2), keepdims=True)
    edges = np.array(
        [cv2.GaussianBlur(image, (0, 0), 1) - cv2.GaussianBlur(image, (0, 0), 2) for image in gamma]
    )
    for cap in (np.inf, tau):
        level = np.mean(np.minimum(np.abs(edges), cap) ** alpha, axis=(1, 2), keepdims=True)
        edges /= np.maximum(level ** (1 / alpha), 1e-6)
    return np.asarray(np.rint(127.5 + 127.5 * np.tanh(edges / tau)), dtype=np.uint8)
