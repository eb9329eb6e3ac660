"""How often a turned or badly lit photo gets the name that the plain photo gets.

python -m benchmarks.conditions DATA_FOLDER [UNPOSED_SET]
"""

import io
import sys
from pathlib import Path

import numpy as np
from PIL import Image

from facecore import Fold, load_gallery, read_photo, recognise
from facecore.experiments.splits import make_splits
from facecore.imaging.decode import decode
from facecore.imaging.exposure import light_advice


def half_in_shadow(photo):
    return photo * np.interp(np.linspace(0, 1, photo.shape[1]), [0.455, 0.545], [0.15, 1])


def against_a_window(photo):
    y, x = np.indices(photo.shape) / len(photo) - 0.5
    head = np.exp(-((x / 0.28) ** 4 + (y / 0.39) ** 4))
    return 0.2 * photo * head + 255 * (1 - head)


CONDITIONS = {
    "Turned 90°": np.rot90,
    "Turned 180°": lambda photo: np.rot90(photo, 2),
    "Turned 270°": lambda photo: np.rot90(photo, 3),
    "Dim": lambda photo: 0.12 * photo,
    "Half in shadow": half_in_shadow,
    "Against a window": against_a_window,
}


def as_jpeg(levels):
    file = io.BytesIO()
    Image.fromarray(levels.astype(np.uint8)).save(file, "JPEG", quality=90)
    return decode(file.getvalue())


def row(folder, split, step):
    gallery = load_gallery(folder)
    task = gallery.task()
    train, test = make_splits(task, split)[0]
    fold = Fold(task, train)

    def answer(photo):
        """Return the name or None, and whether there is advice about the light."""
        face = next(iter(gallery.locate(photo)), None)
        name = face and recognise(fold, "best", gallery.framing.cut(photo, face)).label
        return name, bool(light_advice(photo, face))

    photos = [read_photo(folder / task.names[at]) for at in test[::step]]
    named = [(photo, name) for photo in photos if (name := answer(photo)[0])]
    cells = []
    for spoil in CONDITIONS.values():
        counts = np.zeros(3, int)
        for photo, plain in named:
            name, advised = answer(as_jpeg(spoil(photo)))
            counts += (name == plain, name is None and advised, name not in (plain, None))
        cells.append(" / ".join(map(str, counts)))
    print(f"| {folder.name} | {len(named)} | {' | '.join(cells)} |", flush=True)


def main(data, unposed="lfw"):
    print(f"| Set | Photos | {' | '.join(CONDITIONS)} |\n{'|---' * (2 + len(CONDITIONS))}|")
    row(Path(data) / "london", "first:1", 2)
    row(Path(data) / unposed, "first:5", 3)


if __name__ == "__main__":
    main(*sys.argv[1:])
