"""How many strangers get a name, and how many known people get theirs, at the default threshold.

python -m benchmarks.strangers DATA_FOLDER [--all-distances]
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from facecore import PRESETS, Fold, load_gallery, recognise
from facecore.catalogue import DISTANCES
from facecore.errors import DeclinedError
from facecore.experiments.splits import place_in_class


def named(fold, recipe, images):
    return np.array([recognise(fold, recipe, image).label or "" for image in images])


def trials(task, photos, turns=range(4)):
    """Train on each person's first photos, with a quarter of the people left as strangers."""
    people = list(dict.fromkeys(task.labels))
    early = place_in_class(task, np.arange(len(task))) < photos
    for turn in turns:
        stranger = np.isin(task.labels, np.array_split(people, 4)[turn])
        fold = Fold(task, np.flatnonzero(early & ~stranger))
        yield fold, ~early & ~stranger, stranger & task.found


def within(task, splits, recipe):
    right, passed = [], []
    for fold, known, stranger in splits:
        right += list(
            (named(fold, recipe, task.images[known]) == task.labels[known]) & task.found[known]
        )
        passed += list(named(fold, recipe, task.images[stranger]) != "")
    return f"{100 * np.mean(right):.1f} / {100 * np.mean(passed):.1f}"


def added(orl, task, photos, recipe):
    """One person joins ORL; the strangers come from the same camera."""
    right, passed = [], []
    for person in list(dict.fromkeys(task.labels))[-10:]:
        mine = task.images[(task.labels == person) & task.found]
        fold = Fold(orl.add(list(mine[:photos]), {"person": "new"}).task())
        right += list(named(fold, recipe, mine[photos:]) == "new")
        passed += list(
            named(fold, recipe, task.images[(task.labels != person) & task.found][::3]) != ""
        )
    return f"{100 * np.mean(right):.1f} / {100 * np.mean(passed):.1f}"


def main(data):
    recipes = {name: recipe for name, recipe in PRESETS.items() if name != "pixels"}
    if "--all-distances" in sys.argv:
        recipes = {d: replace(PRESETS["pca"], distance=d) for d in DISTANCES}
    orl = load_gallery("orl")
    tasks = {"ORL": orl.task()}
    tasks |= {name: load_gallery(data / name.lower()).task() for name in ("London", "LFW", "Yale")}
    photos = {"ORL": 5, "London": 1, "LFW": 5, "Yale": 5}

    def cell(measure, *arguments):
        try:
            return measure(*arguments)
        except DeclinedError:
            return "declines"

    def row(title, measure, *arguments):
        cells = (cell(measure, *arguments, recipe) for recipe in recipes.values())
        print(f"| {title} | {' | '.join(cells)} |", flush=True)

    def across(fold, others, recipe):
        rates = (np.mean(named(fold, recipe, task.images[task.found]) != "") for task in others)
        return f"- / {100 * max(rates):.1f}"

    print(f"| Known named rightly / strangers named, % | {' | '.join(recipes)} |")
    print("|---" * (1 + len(recipes)) + "|")
    row("ORL, s31 to s40 as strangers", within, tasks["ORL"], list(trials(tasks["ORL"], 5, [3])))
    for name in ("ORL", "London", "LFW"):
        row(
            f"{name}, each quarter in turn",
            within,
            tasks[name],
            list(trials(tasks[name], photos[name])),
        )
    for name in ("ORL", "London", "LFW"):
        others = [task for other, task in tasks.items() if other != name]
        row(f"All of {name}; worst of the other sets", across, Fold(tasks[name]), others)
    for name in ("London", "Yale", "LFW"):
        row(f"ORL plus one person of {name}", added, orl, tasks[name], photos[name])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
