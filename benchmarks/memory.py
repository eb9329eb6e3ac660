"""The heaviest clicks, by several visitors at once: the peak memory, and how soon work ends.

    python -m benchmarks.memory [CASE...]      projection, classes, wide, large

Memory is that of the server and its helper process together.
"""

import asyncio
import sys
import tempfile
import time
from dataclasses import replace

import numpy as np

from benchmarks.classroom import Client
from benchmarks.common import Meter, enlarged, row
from facecore import save_gallery
from facecore.imaging.crop import resize
from tests.browser.driver import serve


def many_classes():
    gallery = enlarged(2180)
    photos = (replace(p, labels={"person": f"p{at % 1090}"}) for at, p in enumerate(gallery.photos))
    return replace(gallery, photos=tuple(photos))


def wide():
    """As many faces, and as large, as Extended Yale B has."""
    gallery, shape = enlarged(2414), (192, 168)
    grain = np.random.default_rng(0).integers(0, 9, (len(gallery), *shape), dtype=np.uint8)
    images = np.minimum([resize(image, shape) for image in gallery.images], 246) + grain
    return replace(gallery, images=images, framing=gallery.framing.of_faces(shape))


PROJECTIONS = [f"?method=custom&subspace=random&components={4000 - n}" for n in range(6)]
# Each case is a gallery, and the links that each of its visitors opens in turn.
CASES = {
    "projection": (lambda: enlarged(400), [PROJECTIONS[:3], PROJECTIONS[3:]]),
    "classes": (many_classes, [["?method=svm"], ["?method=lda"]]),
    "wide": (wide, [["", "?method=lda"], ["?task=glasses", "compare?methods=pca"]]),
    "large": (lambda: enlarged(10_000), [[""], ["?task=glasses"], ["ladder"]]),
}


async def visit(address, links):
    refused = 0
    async with Client(address) as client:
        for link in links:
            page, _, client.query = link.partition("?")
            await client.run(page=page)
            refused += "would fit" in client.html
    return refused


async def crowd(address, visitors):
    return sum(await asyncio.gather(*(visit(address, links) for links in visitors)))


async def leave(address, meter):
    """Start a long fit, close the tab, and return the seconds until the server rests."""
    try:
        await asyncio.wait_for(visit(address, ["?method=ica&task=lighting"]), 6)
    except TimeoutError:
        left = time.perf_counter()
        while meter.is_busy():
            pass
        return time.perf_counter() - left
    return "finished first"


if __name__ == "__main__":
    row("Case", "Time", "Peak memory", "Refused", "Work ends after leaving")
    for name in sys.argv[1:] or CASES:
        make, visitors = CASES[name]
        with tempfile.TemporaryDirectory() as scratch:
            save_gallery(make(), file := f"{scratch}/set.faces")
            command = ("facecore", "app", "--gallery", file)
            with serve(scratch, command) as (address, server), Meter(server) as meter:
                start = time.perf_counter()
                refused = asyncio.run(crowd(address, visitors))
                took = time.perf_counter() - start
                ending = asyncio.run(leave(address, meter))
                row(name, took, meter.peak, refused, ending)
