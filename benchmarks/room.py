"""A class joins a room within a minute, speaking to the server as browsers do.

    python -m benchmarks.room [STUDENTS]      60 by default

Half send a burst of 15 frames, and half four photos of 2 megapixels. Each then clicks every 5 s:
through the room's tabs, and then on Recognise, with a new photo against the room. Time to appear
runs from the press of Share until the name has reached the lecturer's wall. A click runs until the
last of its page has arrived. Neither includes painting.
"""

import asyncio
import itertools
import random
import re
import secrets
import sys
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
from streamlit.proto.WidgetStates_pb2 import WidgetState

from benchmarks.classroom import PAUSE, Client
from benchmarks.common import row
from facecore.galleries.orl import orl_frames
from tests.browser.driver import serve
from tests.helpers import encode, scene

JOINING, AFTERWARDS = 60, 40  # seconds
FRAMES, FRAME_TIME, PHOTOS = 15, 0.3, 4  # as widgets/enrol.js sends them
TABS = ("wall", "eigenfaces", "map", "pairs")
METHODS = ("pca", "pca90", "dpca")


class Member(Client):
    """A browser with a key, which redraws when the room changes, as widgets/room.js does."""

    def __init__(self, address):
        super().__init__(address)
        self.key, self.page, self.turn = secrets.token_hex(16), "room", asyncio.Lock()

    async def post(self, piece, body=b"", **query):
        # A browser tries again if the server closes an idle connection just as it is used.
        self.http.headers["Connection"] = "close"
        return await super().post(piece, body, **query)

    async def go(self, query=None, *once, page=None):
        start = time.perf_counter()
        async with self.turn:
            self.page = self.page if page is None else page
            self.query = self.query if query is None else query
            await self.run(*once, page=self.page)
        return time.perf_counter() - start

    async def enter(self, query):
        start = time.perf_counter()
        await self.go(query)
        await self.check()
        return time.perf_counter() - start

    async def check(self):
        changed = await self.post("room", self.key) != self.pieces["room"]["drawn"]
        if changed:
            await self.go()
        return changed

    async def watch(self, redrawn=lambda: None):
        while True:
            pause = self.pieces["room"]["every"] / 1000
            if await self.check():
                redrawn()
                pause = max(pause, 1)
            await asyncio.sleep(pause)


def pictures(number):
    """What one student sends, and a new photo of them. Past ORL's 40 people, faces are altered."""
    frames = orl_frames()[0][10 * (number % 40) :][:10]
    frames = frames[:, :, :: (-1) ** (number // 40)] * (1 - 0.15 * (number // 80))
    frames = frames.astype(np.uint8)
    if number % 2:
        sent = [scene(frame, 7) for frame in frames[:PHOTOS]]
    else:
        sent = [scene(frames[n // 2], 3, tilt=n % 3) for n in range(FRAMES)]
    return [encode(picture, "JPEG") for picture in sent], encode(scene(frames[9], 7), "JPEG")


async def share(student, name, sent):
    """Return the moment of pressing Share."""
    for number, picture in enumerate(sent):
        is_frame, start = len(sent) == FRAMES, time.perf_counter()
        await student.post("enrol", picture, do="frame" if is_frame else "photo", name=number)
        await asyncio.sleep(is_frame * max(0, start + FRAME_TIME - time.perf_counter()))
    await student.post("enrol", do="review")
    pressed = time.perf_counter()
    await student.post("enrol", name, do="finish")
    await student.go()
    return pressed


async def attend(address, code, number, delay, photos, times, pressed):
    dice, end = random.Random(number), time.perf_counter() + JOINING + AFTERWARDS
    await asyncio.sleep(delay)
    async with Member(address) as student:
        arrived = time.perf_counter()
        times["open the link"].append(await student.enter(f"join={code}"))
        watching = asyncio.create_task(student.watch())
        pressed[f"Student {number}"] = await share(student, f"Student {number}", photos[0])
        times["link to shared"].append(time.perf_counter() - arrived)
        for step in itertools.count():
            await asyncio.sleep(dice.uniform(0.5, 1.5) * PAUSE)
            if time.perf_counter() > end:
                break
            if step < 2:
                times["click"].append(await student.go(f"join={code}&show={dice.choice(TABS)}"))
            elif step == 3 and "picker" in student.pieces:
                start = time.perf_counter()
                await student.post("picker", photos[1], name="me.jpg")
                await student.go()
                times["new photo"].append(time.perf_counter() - start)
            else:
                query = f"gallery=room&method={dice.choice(METHODS)}"
                times["click"].append(await student.go(query, page=""))
        watching.cancel()


async def lecture(address, process, count):
    times, pressed, appeared, peak = defaultdict(list), {}, {}, 0
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(2 * count))
    photos = [pictures(number) for number in range(count)]
    delays = np.random.default_rng(0).uniform(0, JOINING, count)
    async with Member(address) as lecturer:
        await lecturer.go(page="")  # so that the server's own start is over
        lecturer.page = "room"
        await lecturer.enter("")
        await lecturer.go("", WidgetState(id=lecturer.widgets["Open a room"], trigger_value=True))
        code = re.search(r"join=<b>(.*?)</b>", lecturer.html)[1]

        def read_the_wall():
            for name in re.findall(r"<figcaption>(Student \d+)<", lecturer.html):
                appeared.setdefault(name, time.perf_counter())

        watching = asyncio.create_task(lecturer.watch(read_the_wall))
        before = sum(process.cpu_times()[:2])
        everyone = asyncio.gather(
            *(attend(address, code, n, delays[n], photos[n], times, pressed) for n in range(count))
        )
        while not everyone.done():
            peak = max(peak, process.memory_info().rss)
            await asyncio.sleep(0.2)
        await everyone
        watching.cancel()
    times["appear"] = [appeared[name] - pressed[name] for name in pressed]
    row("Step", "Count", "Median", "95th", "Longest")
    for name, values in times.items():
        row(name, len(values), *np.quantile(values, [0.5, 0.95, 1]).tolist())
    used = sum(process.cpu_times()[:2]) - before
    row("Server's CPU", used, "peak memory", f"{peak / 1e9:.2f} GB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as cache, serve(cache) as (url, server):
        asyncio.run(lecture(url, psutil.Process(server.pid), int([*sys.argv, 60][1])))
