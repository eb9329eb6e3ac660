"""Import a set from a folder, a ZIP and a tar file, and open the saved gallery.

python -m benchmarks.importing [--snapshots] [PHOTOS...]

The photos are 92x112 crops, or with --snapshots 250x250 pictures in which the face must be found.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.common import row, spell
from facecore.galleries.orl import orl_frames
from tests.helpers import scene

# In a process of its own, so that the peak memory is this import's alone.
IMPORT = """
import json, sys, time
from facecore import load_gallery, save_gallery
start, busy = time.perf_counter(), time.process_time()
gallery = load_gallery(sys.argv[1])
took, busy = time.perf_counter() - start, time.process_time() - busy
peak = [line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")]
print(json.dumps([len(gallery), took, busy, int(peak[0]) / 1024]))
if sys.argv[2:]:
    save_gallery(gallery, sys.argv[2])
"""


def write_set(folder, count, snapshots):
    """ORL, repeated with fresh noise, in a folder for each ten photos."""
    frames, random = orl_frames()[0], np.random.default_rng(count)
    if snapshots:
        frames = [scene(frame, 2)[40:290, 95:345] for frame in frames]
    for at in range(count):
        frame = frames[at % 400]
        noisy = np.clip(frame + random.integers(-4, 5, frame.shape), 0, 255).astype(np.uint8)
        (person := folder / f"person{at // 10}").mkdir(parents=True, exist_ok=True)
        Image.fromarray(noisy).save(person / f"{at % 10}.jpg", quality=90)


def measured(count, *arguments):
    read, took, busy, peak = json.loads(
        subprocess.check_output([sys.executable, "-c", IMPORT, *arguments])
    )
    assert read == count
    return f"{spell(took)}; {spell(busy)}; {peak:.0f} MB"


def main(counts, snapshots):
    row("Photos", "Folder: time; CPU time; memory", "ZIP", "`.tar.gz`", "Saved gallery")
    for count in counts:
        with tempfile.TemporaryDirectory() as scratch:
            folder, saved = Path(scratch, "set"), Path(scratch, "set.faces")
            write_set(folder, count, snapshots)
            archives = [shutil.make_archive(folder, kind, folder) for kind in ("zip", "gztar")]
            cells = [measured(count, folder, saved)]
            row(f"{count:,}", *cells, *(measured(count, file) for file in (*archives, saved)))


if __name__ == "__main__":
    numbers = [int(word) for word in sys.argv[1:] if word != "--snapshots"]
    main(numbers or (2400, 10_000), "--snapshots" in sys.argv)
