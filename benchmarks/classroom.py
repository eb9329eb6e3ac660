"""A class on one server, on the loopback address, speaking Streamlit's protocol as browsers do.

    python -m benchmarks.classroom class [SECONDS]   30 visitors, a click every 5 s
    python -m benchmarks.classroom busy [SECONDS]    the same, while one runs a long comparison
    python -m benchmarks.classroom own [SECONDS]     the same, after each adds their photo to ORL
    python -m benchmarks.classroom visits [COUNT]    memory over many visits with uploads

A time runs from the click until the last of the page has arrived; painting is not included.
"""

import asyncio
import json
import random
import re
import sys
import tempfile
import time
from collections import defaultdict

import numpy as np
import psutil
import requests
import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState

from benchmarks.common import row
from facecore import PRESETS, Fold, Recipe, load_gallery, recognise
from facecore.catalogue import DISTANCES
from facecore.figures.matching import number
from facecore.galleries.orl import orl_frames
from facecore.imaging.decode import decode
from tests.browser.driver import serve
from tests.helpers import encode, scene

VISITORS, PAUSE, RERUNNING = 30, 5, ForwardMsg.FINISHED_EARLY_FOR_RERUN
METHODS = {"pca": "PCA", "pca90": "90% PCA", "dpca": "DPCA"}


class Client:
    def __init__(self, address):
        self.address, self.states, self.widgets, self.cards, self.query = address, [], {}, "", ""
        self.pieces, self.html = {}, ""

    async def __aenter__(self):
        self.http = requests.Session()
        self.http.trust_env = False
        await asyncio.to_thread(self.http.get, f"{self.address}/_stcore/health")
        stream = f"{self.address.replace('http', 'ws')}/_stcore/stream"
        self.socket = await websockets.connect(stream, max_size=None, proxy=None, open_timeout=60)
        return self

    async def __aexit__(self, *error):
        await self.socket.close()
        self.http.close()

    async def until(self, kind):
        while True:
            message = ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(), 300))
            element = message.delta.new_element
            shown = element.WhichOneof("type")
            if shown == "exception":
                raise RuntimeError("the page showed an error")
            if message.HasField("page_info_changed"):
                self.query = message.page_info_changed.query_string
            elif shown in ("selectbox", "button_group", "button"):
                self.widgets[getattr(element, shown).label] = getattr(element, shown).id
            elif shown == "bidi_component":
                piece = element.bidi_component
                self.pieces[piece.component_name.removeprefix("facecore_")] = json.loads(piece.json)
            elif shown == "alert":
                self.html += element.alert.body
            elif shown == "html":
                self.html += element.html.body
                if 'class="cards"' in element.html.body:
                    self.cards = element.html.body
            if message.HasField(kind) and message.script_finished != RERUNNING:
                return message

    async def run(self, *once, page=""):
        start, message, self.html = time.perf_counter(), BackMsg(), ""
        message.rerun_script.page_name, message.rerun_script.query_string = page, self.query
        message.rerun_script.widget_states.widgets.extend([*self.states, *once])
        await self.socket.send(message.SerializeToString())
        await self.until("script_finished")
        return time.perf_counter() - start

    async def post(self, piece, body=b"", **query):
        target = f"{self.address}/{self.pieces[piece]['address']}"
        answer = await asyncio.to_thread(self.http.post, target, body, params=query)
        answer.raise_for_status()
        return answer.json()

    async def upload(self, photo):
        start = time.perf_counter()
        await self.post("picker", photo, name="me.jpg")
        await self.run()
        return time.perf_counter() - start

    async def add(self, name):
        await self.run(WidgetState(id=self.widgets["Teach it your face"], trigger_value=True))
        for step in ("offered", "review", "finish"):
            await self.post("enrol", name * (step == "finish"), do=step)
        learning = await self.run()
        back = WidgetState(id=self.widgets["Back to the photo"], trigger_value=True)
        return learning + await self.run(back)

    async def choose(self, method, distance):
        self.states = [
            WidgetState(id=self.widgets["Method"], string_array_value={"data": [METHODS[method]]}),
            WidgetState(id=self.widgets["Distance"], string_value=DISTANCES[distance].label),
        ]
        return await self.run()

    def distances(self):
        chosen = self.cards.split('class="card chosen"')[1]
        return re.findall(r"<small>(.*?)</small>", chosen)[:3]


def photo_of(number):
    mirrored = orl_frames()[0][number * 13 % 400, :, ::-1]  # or it would be a repeated photo
    return encode(scene(mirrored, zoom=6, tilt=number % 11 - 5), "JPEG")


async def student(address, number, photo, duration, own, times, answers):
    dice = random.Random(number)
    async with Client(address) as client:
        times["arrive"].append(await client.run())
        await asyncio.sleep(dice.uniform(0, 2 * PAUSE))
        times["upload"].append(await client.upload(photo))
        if own:
            await asyncio.sleep(dice.uniform(0, 12 * PAUSE))
            times["add"].append(await client.add("me"))
        await asyncio.sleep(dice.uniform(0, PAUSE))
        for _ in range(duration // PAUSE):
            choice = dice.choice(list(METHODS)), dice.choice(list(DISTANCES))
            times["click"].append(took := await client.choose(*choice))
            answers[number].append((*choice, client.distances()))
            await asyncio.sleep(max(0, PAUSE - took))


async def long_comparison(address):
    await asyncio.sleep(2 * PAUSE)
    async with Client(address) as client:
        client.query = "split=Leave+one+out&methods=ICA&methods=Best"
        await client.run(page="compare")


async def lesson(address, process, duration, kind):
    times, answers, peak = defaultdict(list), defaultdict(list), 0
    own, busy = kind == "own", kind == "busy"
    photos = [photo_of(number) for number in range(VISITORS)]
    everyone = asyncio.gather(
        *(student(address, n, p, duration, own, times, answers) for n, p in enumerate(photos))
    )
    heavy = asyncio.create_task(long_comparison(address) if busy else asyncio.sleep(0))
    while not everyone.done():
        peak = max(peak, process.memory_info().rss)
        await asyncio.sleep(0.2)
    await everyone
    if busy:
        row("Comparison still running at the end", str(heavy.cancel()))
    for name, values in times.items():
        row(
            name,
            len(values),
            "median",
            float(np.median(values)),
            "95th",
            float(np.quantile(values, 0.95)),
        )
    gallery = load_gallery("orl")
    fold = Fold(gallery.task())
    crops = [gallery.framing.cut(p, gallery.locate(p)[0]) for p in map(decode, photos)]
    wrong = 0
    for visitor, crop in enumerate(crops):
        fold = Fold(gallery.add([crop], {"person": "me"}).task()).without(crop) if own else fold
        for method, distance, shown in answers[visitor]:
            recipe = Recipe(selection=PRESETS[method].selection, distance=distance)
            wrong += shown != [number(d) for d in recognise(fold, recipe, crop).distances[:3]]
    row("Answers unlike the engine's alone", wrong, "peak memory", f"{peak / 1e9:.2f} GB")


async def visits(address, process, count):
    photos = [photo_of(number) for number in range(20)]
    for visit in range(1, count + 1):
        async with Client(address) as client:
            await client.run()
            await client.upload(photos[visit % 20])
        if visit % 100 == 0:
            row(f"{visit} visits", f"{process.memory_info().rss / 1e9:.2f} GB")


if __name__ == "__main__":
    kind = sys.argv[1]
    amount = int(sys.argv[2]) if sys.argv[2:] else 500 if kind == "visits" else 300
    with tempfile.TemporaryDirectory() as cache, serve(cache) as (url, server):
        watched = psutil.Process(server.pid)
        asyncio.run(
            visits(url, watched, amount) if kind == "visits" else lesson(url, watched, amount, kind)
        )
