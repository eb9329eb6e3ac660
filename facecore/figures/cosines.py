"""The DCT, one wave at a time."""

import numpy as np

from facecore.arrays import Pixels
from facecore.experiments.curves import counts_up_to
from facecore.figures.exhibit import Exhibit, signed
from facecore.figures.flipbook import Flipbook, Panel
from facecore.imaging.features import DCT_COEFFICIENTS, dct, inverse_dct, zigzag
from facecore.imaging.levels import as_images


def cosines(image: Pixels) -> Flipbook:
    shape = (image.shape[0], image.shape[1])
    coefficients, counts = dct(image[None], image.size), counts_up_to(image.size, 70)
    kept = np.arange(image.size) < np.array(counts)[:, None]
    used = np.argsort(zigzag(shape)) < np.array(counts)[:, None]
    newest = np.arange(image.size) == np.array(counts)[:, None] - 1
    corner = as_images(np.where(used, 150, 30) + 105 * newest[:, np.argsort(zigzag(shape))], shape)
    detail = coefficients[0, 1:] ** 2
    exhibit = Exhibit(
        "The DCT: a basis that needs no training",
        f"Fixed cosine waves, taken in a zigzag from slow to fast. The first {DCT_COEFFICIENTS} of "
        f"{image.size:,} hold {detail[: DCT_COEFFICIENTS - 1].sum() / (detail.sum() or 1):.0%} of "
        "this face's contrast.",
        r"$c_{pq} \propto \sum_{m,n} x_{mn} \cos\frac{\pi (2m+1) p}{2M} "
        r"\cos\frac{\pi (2n+1) q}{2N}$",
    )
    waves = np.array([signed(wave, shape) for wave in inverse_dct(newest.astype(float), shape)])
    panels = [
        Panel(
            "Zigzag so far",
            corner[:, :16, :16].repeat(12, axis=1).repeat(12, axis=2),
            ("the slowest 16×16 waves",),
        ),
        Panel("Latest wave", waves),
        Panel("Rebuilt", as_images(inverse_dct(coefficients * kept, shape), shape)),
        Panel("This photo", image[None]),
    ]
    return Flipbook(exhibit, "Coefficients", list(map(str, counts)), panels, len(counts) // 3)
