"""Python and the command on small and large galleries.

python -m benchmarks.scale [FACES...]
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

from benchmarks.common import enlarged, row, seconds, spell
from facecore import save_gallery
from facecore.galleries.orl import orl_frames
from tests.helpers import encode, imported, scene

# In a process of its own, so that the peak memory is this fit's alone.
FIT = """
import json, sys, time
from benchmarks.common import seconds
from facecore import PRESETS, Fold, load_gallery, recognise
task = load_gallery(sys.argv[1]).task()
fold, start = Fold(task), time.perf_counter()
probe = lambda: recognise(fold, sys.argv[2], task.images[0][:, ::-1])
probe()
fit = time.perf_counter() - start
peak = [line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")]
print(json.dumps([fit, seconds(probe, 9), int(peak[0]) / 1024**2]))
"""


def command(*arguments):
    line = [sys.executable, "-m", "facecore", *map(str, arguments)]
    return seconds(lambda: subprocess.run(line, check=True, capture_output=True), 3)


def importing():
    files = {
        f"s{at // 10}/{at}.jpg": encode(scene(f, 2), "JPEG")
        for at, f in enumerate(orl_frames()[0][:200])
    }
    start, busy = time.perf_counter(), time.process_time()
    imported(files)
    took, busy = time.perf_counter() - start, time.process_time() - busy
    with patch("facecore.galleries.building.cores", lambda: 1):
        alone = seconds(lambda: imported(files))
    row(
        "Import 200 JPEGs",
        took,
        f"{busy / took:.1f} of {os.cpu_count()} cores busy",
        f"one thread {spell(alone)}",
    )


def main(folder, counts):
    photo = folder / "photo.jpg"
    photo.write_bytes(encode(scene(orl_frames()[0][3]), "JPEG"))
    row("`facecore --help`", command("--help"))
    row("`facecore recognise`", command("recognise", photo))
    importing()
    row(
        "Faces",
        *(f"`{m}` fit; probe; memory" for m in ("pca", "dpca", "best")),
        "`recognise`",
        "`evaluate`",
    )
    for count in counts:
        saved, cells = folder / f"{count}.faces", []
        save_gallery(enlarged(count), saved)
        for method in ("pca", "dpca", "best"):
            fit, probe, memory = json.loads(
                subprocess.check_output([sys.executable, "-c", FIT, saved, method])
            )
            cells.append(f"{spell(fit)}; {spell(probe)}; {memory:.1f} GB")
        row(
            f"{count:,}",
            *cells,
            command("recognise", photo, "--gallery", saved),
            command("evaluate", "--gallery", saved),
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), map(int, sys.argv[1:] or (40, 400, 4000, 10_000)))
