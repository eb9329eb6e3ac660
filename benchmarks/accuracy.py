"""Accuracy of every preset, and of OpenCV's three recognisers, on the same crops and splits.

    python -m benchmarks.accuracy DATA_FOLDER

OpenCV's columns need opencv-contrib-python-headless in place of opencv-python-headless.
"""

import sys
from pathlib import Path

import cv2
import numpy as np

from facecore import PRESETS, Fold, compare, load_gallery
from facecore.experiments.scores import Result
from facecore.experiments.splits import make_splits
from facecore.experiments.uncertainty import interval_by_person

METHODS = [name for name in PRESETS if name != "pixels"]
OPENCV = ["Eigen", "Fisher", "LBPH"] if hasattr(cv2, "face") else []


def opencv_right(name, images, labels, probes, truth):
    classes, numbers = np.unique(labels, return_inverse=True)
    recogniser = getattr(cv2.face, f"{name}FaceRecognizer_create")()
    recogniser.train(list(images), numbers.astype(np.int32))
    return classes[[recogniser.predict(probe)[0] for probe in probes]] == truth


def row(title, task, split):
    results = compare(task, METHODS, split)
    cells = [result.accuracy if isinstance(result, Result) else None for result in results]
    for name in OPENCV:
        right = [
            opencv_right(name, task.images[a], task.labels[a], task.images[b], task.labels[b])
            & task.found[b]
            for a, b in make_splits(task, split)
        ]
        cells.append(np.concatenate(right).mean())
    show(title, split, results[0].n_test, cells, results[METHODS.index("best")].interval)


def smile_transfer(orl, london):
    source, target = orl.task("expression"), london.task("expression")
    fold, cells, interval = Fold(source), [], None
    for name in METHODS:
        model = fold.model(PRESETS[name])
        right = model.classifier.predict(model.project(target.images)) == target.labels
        cells.append(right.mean())
        if name == "best":
            interval = interval_by_person(right, target.groups)
    for name in OPENCV:
        right = opencv_right(name, source.images, source.labels, target.images, target.labels)
        cells.append(right.mean())
    show("Smile, ORL to London", "", len(target), cells, interval)


def show(title, split, count, cells, interval):
    figures = ("declines" if cell is None else f"{100 * cell:.1f}" for cell in cells)
    best = "{:.0f}–{:.0f}".format(*100 * np.array(interval))
    print(f"| {title} | {split} | {count} | {' | '.join(figures)} | {best} |", flush=True)


def main(data):
    orl, yale64 = load_gallery("orl"), load_gallery(data / "Yale_64x64.mat")
    london = load_gallery(data / "london")
    print(f"| Task | Split | Tests | {' | '.join(METHODS + OPENCV)} | Interval of best |")
    print("|---" * (4 + len(METHODS + OPENCV)) + "|")
    for label in ("expression", "lighting"):
        for split in ("first:10", "leave-person-out"):
            row(f"Yale 64x64 {label}", yale64.task(label), split)
    row("ORL person", orl.task(), "first:5")
    row("Yale person", load_gallery(data / "yale").task(), "first:5")
    for name in ("lfw", "lfw-test"):
        row(f"{name} person", load_gallery(data / name).task(), "first:5")
    row("UMIST person", load_gallery(data / "UMIST.mat").task(), "first:5")
    row("London gender", london.task("gender"), "people:5")
    row("London gender", london.task("gender"), "leave-person-out")
    smile_transfer(orl, london)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
