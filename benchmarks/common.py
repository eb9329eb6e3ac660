"""What the speed benchmarks share: larger galleries, and timing."""

import threading
import time
from contextlib import suppress
from dataclasses import replace

import numpy as np
import psutil

from facecore import load_gallery
from facecore.imaging.alter import reframe, shade


def enlarged(count):
    """ORL cut down to `count` faces, or grown to it by shifting, tilting and shading."""
    orl, random = load_gallery("orl"), np.random.default_rng(count)
    images, photos = list(orl.images[:count]), list(orl.photos[:count])
    for number in range(len(orl), count):
        right, tilt, darker = random.uniform([-3, -4, 0], [3, 4, 40])
        images.append(shade(reframe(orl.images[number % 400], right=right, tilt=tilt), darker))
        photos.append(replace(orl.photos[number % 400], name=f"copy {number}"))
    return replace(orl, images=np.array(images), photos=tuple(photos))


class Meter:
    """Watches a server and its child processes, for as long as a `with` block lasts."""

    def __init__(self, server):
        self.server, self.most, self.done = psutil.Process(server.pid), 0, threading.Event()

    def __enter__(self):
        threading.Thread(target=self._watch, daemon=True).start()
        return self

    def __exit__(self, *error):
        self.done.set()

    def _watch(self):
        while not self.done.wait(0.05):
            with suppress(psutil.Error):  # a child may end meanwhile
                family = [self.server, *self.server.children()]
                self.most = max(self.most, sum(each.memory_info().rss for each in family))

    @property
    def peak(self):
        return f"{self.most / 1e9:.1f} GB"

    def is_busy(self):
        return self.server.cpu_percent(0.3) > 10 or bool(self.server.children())


def seconds(work, repeats=5):
    """The median time of `work`. Anything over two seconds is timed once."""
    times = []
    while len(times) < repeats and not (times and times[0] > 2):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return float(np.median(times))


def spell(duration):
    return f"{duration:.1f} s" if duration >= 1 else f"{1000 * duration:.{duration < 0.01:d}f} ms"


def row(*cells):
    print(
        f"| {' | '.join(spell(c) if isinstance(c, float) else str(c) for c in cells)} |", flush=True
    )
