"""How many known people get their name, and how many strangers get one, by default.

    python -m benchmarks.strangers DATA_FOLDER [--unposed lfw-test] [--methods]

`--methods` measures the other presets, on fewer galleries.
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from facecore import PRESETS, Fold, load_gallery
from facecore.errors import DeclinedError
from facecore.experiments.splits import place_in_class
from facecore.galleries.gallery import Gallery
from facecore.imaging.alter import reframe
from facecore.training.record import answers_on_test_photos

BURST = "a burst"
OTHERS = [name for name in PRESETS if name not in ("best", "pixels")]


def measure(task, method, people, photos, base=None, *, trials=30):
    """Return the shares of known photos named rightly, and of strangers' photos named.

    Each trial enrols `people` from their first photos, alone or added to the gallery `base`.
    The strangers are everyone else in the task.
    """
    everyone = np.random.default_rng(0).permutation(np.unique(task.labels))
    early = place_in_class(task, np.arange(len(task))) < (1 if photos == BURST else photos)
    right, passed = [], []
    for trial in range(min(trials, len(everyone))):
        chosen = np.roll(everyone, -trial * (len(everyone) // trials or 1))[:people]
        known = np.isin(task.labels, chosen)
        gallery = base or Gallery.empty()
        for person in chosen:
            mine = task.images[(task.labels == person) & early & task.found]
            gallery = gallery.add(burst(mine[0]) if photos == BURST else mine, {"person": person})
        if base is None and people > 3:  # a set that was imported, not added person by person
            imported = tuple(replace(photo, outsider=False) for photo in gallery.photos)
            gallery = replace(gallery, photos=imported)
        tried, names = ~(known & early) & task.found, np.full(len(task), "", object)
        names[tried] = answers(gallery, method, task.images[tried])
        right += list((names == task.labels)[known & ~early])
        passed += list(names[~known & task.found] != "")
    return np.mean(right), np.mean(passed)


def burst(image):
    return [reframe(image, right=step / 2, tilt=step, zoom=1 + step / 100) for step in range(-2, 3)]


def answers(gallery, method, images):
    """The name that each image gets, or "". Testing them together is quicker than one by one."""
    task = gallery.add(images, {"person": "to be tried"}).task()
    fold = Fold(task, np.arange(len(gallery)), np.arange(len(gallery), len(task)))
    candidates, named = answers_on_test_photos(fold, PRESETS[method])
    return np.where(named, candidates, "")


def cell(*arguments, **options):
    try:
        return "{:.1f} / {:.1f}".format(*100 * np.array(measure(*arguments, **options)))
    except DeclinedError:
        return "declines"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--unposed", default="lfw")
    parser.add_argument("--methods", action="store_true")
    arguments = parser.parse_args()
    orl = load_gallery("orl")
    unposed, london, yale = (
        load_gallery(arguments.data / name).task() for name in (arguments.unposed, "london", "yale")
    )
    rows = {
        "1 person, 5 unposed photos": (unposed, 1, 5, None),
        "The same, added to ORL": (unposed, 1, 5, orl),
        "3 people, 5 unposed photos each": (unposed, 3, 5, None),
        "24 people, 5 unposed photos each": (unposed, 24, 5, None),
        "3 people of London, 1 photo each": (london, 3, 1, None),
        "38 people of London, 1 photo each": (london, 38, 1, None),
        "30 people of ORL, 5 photos each": (orl.task(), 30, 5, None),
    }
    if not arguments.methods:
        rows |= {
            "1 person, 3 unposed photos": (unposed, 1, 3, None),
            "1 person, 1 unposed photo": (unposed, 1, 1, None),
            "1 person of London, 1 photo": (london, 1, 1, None),
            "1 person of London, a burst": (london, 1, BURST, None),
            "The same burst, added to ORL": (london, 1, BURST, orl),
            "1 person of Yale, 5 photos": (yale, 1, 5, None),
        }
    methods = OTHERS if arguments.methods else ["best"]
    print(f"| Gallery | {' | '.join(methods)} |\n{'|---' * (1 + len(methods))}|")
    for title, (task, people, photos, base) in rows.items():
        trials = 4 if arguments.methods else 30 if people < 10 else 5
        cells = (cell(task, method, people, photos, base, trials=trials) for method in methods)
        print(f"| {title} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
