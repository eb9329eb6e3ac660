"""What each command does. Results go to standard output, and remarks to standard error.

scikit-learn is imported inside the commands that fit something: it takes a second to load.
"""

import json
import shlex
import sys
import zipfile
from argparse import Namespace
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from facecore.errors import FacecoreError
from facecore.galleries import downloads
from facecore.galleries.gallery import Gallery
from facecore.galleries.load import load_gallery, load_with_report
from facecore.galleries.report import BUNDLED, SAVED, Report
from facecore.galleries.sources import from_path
from facecore.galleries.storage import SUFFIX, open_saved, save_gallery
from facecore.galleries.task import PERSON, Task
from facecore.imaging.decode import read_photo
from facecore.imaging.exposure import light_advice
from facecore.recipe import PRESETS, Recipe

if TYPE_CHECKING:
    from facecore.training.fold import Fold


def recognise_photos(arguments: Namespace) -> int:
    from facecore.training.fold import Fold

    recipe, gallery = _recipe(arguments), _gallery(arguments.gallery, arguments)
    fold = Fold(_task(gallery, arguments))
    if arguments.threshold is not None and fold.task.label != "person":
        raise FacecoreError("--threshold has no effect: only the person task has strangers.")
    fold.model(recipe)  # a method that declines does so once, not for every photo
    answers = [_answer(p, gallery, fold, recipe, arguments.threshold) for p in arguments.photos]
    if arguments.json:
        print(json.dumps(answers, indent=2))
    else:
        for answer in answers:
            print(_sentence(answer))
    return int(any(answer["status"] == "error" for answer in answers))


def _answer(
    path: str, gallery: Gallery, fold: "Fold", recipe: Recipe, threshold: float | None
) -> dict[str, Any]:
    from facecore.training.verdict import recognise

    blank = dict.fromkeys(("photo", "status", "label", "nearest", "nearest_label", "distance"))
    blank["photo"] = path
    try:
        photo = read_photo(path)
    except FacecoreError as error:
        return {**blank, "status": "error", "message": f"{path}: {error}."}
    faces = gallery.locate(photo)
    if not faces:
        message = f"No face was found. {light_advice(photo)}".rstrip()
        return {**blank, "status": "no-face", "message": message}
    task = fold.task
    verdict = recognise(fold, recipe, gallery.framing.cut(photo, faces[0]), threshold=threshold)
    remarks = list(verdict.notes)
    if not verdict.known:
        past = f"{verdict.judged:.4g} is past the threshold of {verdict.limit:.4g}"
        advice = light_advice(photo, faces[0])
        remarks.insert(0, f"{verdict.headline} ({past}). {advice}".rstrip())
    if len(faces) > 1:
        remarks.append(f"This is the most prominent of {len(faces)} faces.")
    if task.label != "person":
        remarks.append(f"This is the labelled group that the photo resembles, for {task.title}.")
    return {
        **blank,
        "status": "match" if verdict.known else "unknown",
        "label": verdict.label,
        "nearest": str(task.names[verdict.nearest[0]]),
        "nearest_label": str(task.labels[verdict.nearest[0]]),
        "distance": float(verdict.distances[0]),
        "message": " ".join(remarks),
    }


def _sentence(answer: dict[str, Any]) -> str:
    if answer["status"] == "error":
        return str(answer["message"])
    found = ""
    if answer["nearest"] is not None:
        nearest = f"nearest {answer['nearest']} at {answer['distance']:.4g}"
        found = f"{answer['label'] or 'unknown'} ({nearest}). "
    return f"{answer['photo']}: {found}{answer['message']}".rstrip()


def evaluate_method(arguments: Namespace) -> int:
    from facecore.experiments.evaluate import evaluate

    recipe = _recipe(arguments)
    task = _task(_gallery(arguments.gallery, arguments), arguments)
    result = evaluate(task, recipe, arguments.split, seed=arguments.seed, n_jobs=arguments.jobs)
    low, high = result.interval
    summary = {
        "accuracy": result.accuracy,
        "interval": [low, high],
        "n_test": result.n_test,
        "task": task.title,
        "method": arguments.method,
        "distance": recipe.distance,
        "split": result.split,
        "message": " ".join(result.notes),
    }
    sentence = (
        f"{arguments.method} on {task.title}, {result.split}: {result.accuracy:.1%} of "
        f"{result.n_test} (95% interval {low:.1%} to {high:.1%}). {summary['message']}"
    )
    if result.split == "subsets":
        subsets = result.by_subset().items()
        summary["subsets"] = {
            name: {"accuracy": share, "n_test": n} for name, (share, n) in subsets
        }
        sentence += "".join(f"\nSubset {name}: {share:.1%} of {n}" for name, (share, n) in subsets)
    print(json.dumps(summary, indent=2) if arguments.json else sentence.rstrip())
    return 0


def import_source(arguments: Namespace) -> int:
    output = Path(arguments.output)
    if output.exists() and not _is_saved_gallery(output):
        raise FacecoreError(f"{output} exists and is not a saved gallery. Choose another name.")
    if not output.parent.is_dir():
        raise FacecoreError(f"The folder {output.parent} does not exist.")
    gallery, report = _load(arguments.sources, arguments, keep_apart=arguments.keep_apart)
    save_gallery(gallery, output)
    print(report.summary(gallery))
    for outcome, name, reason in report.rows():
        print(f"{outcome} {name}: {reason}.")
    for label in gallery.label_names:
        print(f"{gallery.label_title(label)}: {len(set(gallery.classes(label)) - {''})} classes")
    if parts := Counter(photo.part for photo in gallery.photos if photo.part):
        print("Its own split:", ", ".join(f"{count:,} {part}" for part, count in parts.items()))
    for key, outline in report.others[:5]:
        print(f"--reading {shlex.quote(key)} would give {outline}")
    print(f"Saved as {output}")
    return 0


def _is_saved_gallery(path: Path) -> bool:
    if path.is_file() and (path.suffix == SUFFIX or not path.stat().st_size):
        return True
    return zipfile.is_zipfile(path) and open_saved(from_path(path)) is not None


def download_set(arguments: Namespace) -> int:
    print("\n".join(downloads.SETS[arguments.name].credit), file=sys.stderr, flush=True)
    print(downloads.download(arguments.name, _progress))
    return 0


def reproduce_study(arguments: Namespace) -> int:
    from facecore.experiments import published

    data = Path(arguments.data) if arguments.data else None
    if arguments.study == "dpca":
        tables = published.reproduce_dpca(load_gallery(_study_file(data, "yale64")))
    elif arguments.study == "svm":
        tables = published.reproduce_svm(next(iter(from_path(_study_file(data, "ar"))), None))
    else:
        sources: list[str | Path] = ["orl"]
        if arguments.data not in (None, "orl") and data is not None:
            sources.append(data / "UMIST.mat" if (data / "UMIST.mat").exists() else data)
        galleries = [load_gallery(s, framing="whole" if s == "orl" else "auto") for s in sources]
        runs = (published.reproduce_cca(gallery, _progress) for gallery in galleries)
        tables = {"accuracy": [row for run in runs for row in run["accuracy"]]}
    if arguments.json:
        print(json.dumps({"study": arguments.study, **tables}, indent=2))
        return 0
    for table in tables.values():
        rows = [list(table[0]), *(["" if v is None else str(v) for v in r.values()] for r in table)]
        widths = [min(24, max(map(len, column))) for column in zip(*rows, strict=True)]
        print(*("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows), "", sep="\n")
    return 0


def _study_file(data: Path | None, name: str) -> Path:
    research_set = downloads.SETS[name]
    path = data or research_set.path
    path = path / research_set.file if path.is_dir() else path
    if not path.is_file():
        raise FacecoreError(f"{path} is missing. Give --data, or run: facecore download {name}")
    return path


def _recipe(arguments: Namespace) -> Recipe:
    options = ("features", "selection", "cutoff", "components", "distance")
    given = {name: value for name in options if (value := getattr(arguments, name)) is not None}
    try:
        recipe = replace(PRESETS[arguments.method], **given)
        recipe.require(given)  # even one given at its default value
    except FacecoreError as error:
        raise FacecoreError(f"With --method {arguments.method}: {error}") from None
    return recipe


def _load(
    sources: list[str], arguments: Namespace, *, keep_apart: bool = False
) -> tuple[Gallery, Report]:
    return load_with_report(
        sources,
        reading=arguments.reading,
        framing=arguments.framing,
        size=arguments.size,
        keep_apart=keep_apart,
        progress=_progress,
    )


def _gallery(source: str, arguments: Namespace) -> Gallery:
    gallery, report = _load([source], arguments)
    if report.reading not in (SAVED, BUNDLED):
        print(report.summary(gallery), file=sys.stderr)
        for _, name, reason in report.rows()[:20]:
            print(f"  {name}: {reason}.", file=sys.stderr)
    return gallery


def _task(gallery: Gallery, arguments: Namespace) -> Task:
    return gallery.task(arguments.label or [*gallery.label_names, PERSON][0])


def _progress(done: int, total: int) -> None:
    if sys.stderr.isatty():
        print(f"\r{done / total:4.0%}" if done < total else "\r    ", end="\r", file=sys.stderr)


COMMANDS: dict[str, Callable[[Namespace], int]] = {
    "recognise": recognise_photos,
    "evaluate": evaluate_method,
    "import": import_source,
    "download": download_set,
    "reproduce": reproduce_study,
}
