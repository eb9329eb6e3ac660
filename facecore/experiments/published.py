"""The published studies, run again: each value beside ours, then under cross-validation."""

from dataclasses import replace
from typing import Any

import numpy as np

from facecore.arrays import Progress
from facecore.errors import DeclinedError, FacecoreError
from facecore.experiments.evaluate import compare
from facecore.experiments.scores import Result, paired_test
from facecore.experiments.splits import make_splits
from facecore.experiments.uncertainty import interval_by_person
from facecore.galleries import credits
from facecore.galleries.gallery import Gallery
from facecore.galleries.known_sets import identify
from facecore.galleries.matlab import AR_NAMES, read_variables
from facecore.galleries.sources import Entry
from facecore.galleries.task import Task
from facecore.recipe import PRESETS, Recipe
from facecore.training.fold import Fold

Table = list[dict[str, Any]]  # accuracies are in percent, as the studies print them

# Kavvadias (2014). Its text says 90% for DPCA, and its program cuts at 0.88.
THESIS_RECIPES = {
    "pca": PRESETS["pca"],
    "pca90": PRESETS["pca90"],
    "dpca": replace(PRESETS["dpca"], cutoff=0.88),
}
THESIS_ACCURACY = {
    "expression": {
        "euclidean": (60, 60, 65),
        "manhattan": (60, 50, 65),
        "mahalanobis": (50, 50, 55),
        "correlation": (65, 60, 55),
    },
    "lighting": {
        "euclidean": (80, 80, 85),
        "manhattan": (75, 80, 85),
        "mahalanobis": (55, 65, 80),
        "correlation": (80, 80, 80),
    },
}
THESIS_COMPONENTS = {
    "expression": {
        "pca": list(range(1, 40)),
        "pca90": list(range(1, 20)),
        "dpca": [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 13, 14, 16, 17, 18, 19, 23, 27, 29, 30, 31, 35],
    },
    "lighting": {
        "pca": list(range(1, 40)),
        "pca90": list(range(1, 14)),
        "dpca": [1, 2, 3, 4, 6, 7, 8, 9, 10, 15, 17, 19, 21, 26],
    },
}
SIGN_NOTE = "Correlation depends on each eigenvector's sign, which is arbitrary."
AR_PUBLISHED = 92.86
AR_PHOTOS_A_PERSON = 14  # the unoccluded conditions, which the file keeps together

# Our copy of the fusion paper ends before its results. These come from a separate NumPy
# implementation with its own random splits and ridge, and are not published values.
FUSION_REFERENCE = {
    "ORL": {"PCA": 94.0, "DCT": 94.8, "CCA": 93.0, "Ridge CCA": 95.2},
    "UMIST": {"PCA": 82.7, "DCT": 84.7, "CCA": 83.0, "Ridge CCA": 84.2},
}
FUSION_RECIPES = {
    "PCA": Recipe(components=40),
    "DCT": PRESETS["dct"],
    "CCA": replace(PRESETS["cca"], ridge=0.0),
    "Ridge CCA": PRESETS["cca"],
    "Ridge CCA, summed": Recipe(subspace="cca-sum"),
    "Concatenation": Recipe(subspace="concatenate"),
    "Voting": Recipe(subspace="vote"),
}


def reproduce_dpca(gallery: Gallery | None) -> dict[str, Table]:
    """The thesis's tables and component sets. With no gallery, the published values alone."""
    if gallery is not None and identify(gallery.images) != credits.YALE_64:
        raise FacecoreError("The thesis used Yale_64x64.mat, and this file holds other images.")
    cells: Table = []
    components: Table = []
    for label, published in THESIS_ACCURACY.items():
        rows = [
            {"task": label, "distance": distance, "method": method, "published": value}
            for distance, values in published.items()
            for method, value in zip(THESIS_RECIPES, values, strict=True)
        ]
        sets = [
            {"task": label, "method": method, "published": kept}
            for method, kept in THESIS_COMPONENTS[label].items()
        ]
        if gallery is not None:
            _run_thesis(gallery.task(label), rows, sets)
        cells += rows
        components += sets
    return {"accuracy": cells, "components": components}


def _run_thesis(task: Task, rows: Table, sets: Table) -> None:
    # Each class has one photo a person, so its first 10 are people 1 to 10.
    recipes = [replace(THESIS_RECIPES[row["method"]], distance=row["distance"]) for row in rows]
    ours, crossed = (_all(task, recipes, split) for split in ("first:10", "leave-person-out"))
    for at, (row, result, cross) in enumerate(zip(rows, ours, crossed, strict=True)):
        row["ours"] = _percent(result.accuracy)
        cause = SIGN_NOTE if row["distance"] == "correlation" else "These are not the same images."
        row["difference"] = "" if row["ours"] == row["published"] else cause
        row["cross_validated"] = _percent(cross.accuracy)
        row["cross_interval"] = [_percent(end) for end in cross.interval]
        row["p_against_pca"] = round(
            paired_test(cross, crossed[at - at % len(THESIS_RECIPES)])[2], 4
        )
    fold = Fold(task, *make_splits(task, "first:10")[0])
    for row in sets:
        row["ours"] = (fold.selector(THESIS_RECIPES[row["method"]]).selected_ + 1).tolist()
        row["same_set"] = sorted(row["ours"]) == row["published"]


def reproduce_svm(file: Entry | None) -> dict[str, Table]:
    """Gender from the AR features by kernel SVM; the published figure is the polynomial one."""
    if file is None:
        return {"accuracy": [{"kernel": "poly", "published": AR_PUBLISHED}]}
    from sklearn.svm import SVC

    train, train_labels, test, test_labels = read_variables(file, AR_NAMES)
    halves = [(train.T, train_labels.ravel()), (test.T, test_labels.ravel())]
    if not all(x.shape == (len(y), len(train)) and len(set(y)) > 1 for x, y in halves):
        raise FacecoreError(f"{file.path.name} does not have one column for each label.")
    table = []
    for kernel in ("poly", "linear", "rbf", "sigmoid"):
        svm = SVC(kernel=kernel, degree=3, gamma=1, C=100)
        # The halves hold different people, so swapping them is a two-fold validation by person.
        right = [svm.fit(*a).predict(b[0]) == b[1] for a, b in (halves, halves[::-1])]
        both = np.concatenate(right)
        people = np.arange(len(both)) // AR_PHOTOS_A_PERSON
        table.append(
            {
                "kernel": kernel,
                "published": AR_PUBLISHED if kernel == "poly" else None,
                "ours": _percent(right[0].mean()),
                "correct": int(right[0].sum()),
                "n_test": len(right[0]),
                "cross_validated": _percent(both.mean()),
                "cross_interval": [_percent(end) for end in interval_by_person(both, people)],
            }
        )
    return {"accuracy": table}


def reproduce_cca(gallery: Gallery, progress: Progress | None = None) -> dict[str, Table]:
    """Fusion against its baselines: 5 training photos a person, 20 random splits."""
    task, recipes = gallery.task(), list(FUSION_RECIPES.values())
    is_orl = (gallery.credit, len(task)) == (credits.ORL.credit, 400)
    known = "ORL" if is_orl else "UMIST" * (identify(gallery.images) == credits.UMIST)
    # A file's name proves nothing.
    other = (
        f"{gallery.title} (other images)" if gallery.title in FUSION_REFERENCE else gallery.title
    )
    ours = _all(task, recipes, "random:5", progress)
    crossed = _all(task, recipes, "kfold:5")
    table = [
        {
            "data": known or other,
            "method": name,
            "reference": FUSION_REFERENCE.get(known, {}).get(name),
            "ours": _percent(result.accuracy),
            "interval": [_percent(end) for end in result.interval],
            "p_against_pca": round(paired_test(result, ours[0])[2], 4),
            "cross_validated": _percent(cross.accuracy),
        }
        for name, result, cross in zip(FUSION_RECIPES, ours, crossed, strict=True)
    ]
    return {"accuracy": table}


def script(study: str) -> str:
    """Python that runs a study and prints its table."""
    call = {
        "dpca": 'reproduce_dpca(load_gallery("Yale_64x64.mat"))',
        "svm": 'reproduce_svm(from_path(Path("myARgender.mat"))[0])',
        "cca": 'reproduce_cca(load_gallery("orl", framing="whole"))',
    }[study]
    files = "from pathlib import Path\n\nfrom facecore.galleries.sources import from_path"
    return (
        f"{files if 'from_path' in call else 'from facecore import load_gallery'}\n"
        f"from facecore.experiments.published import reproduce_{study}\n\n"
        f'for row in {call}["accuracy"]:\n    print(row)\n'
    )


def _all(
    task: Task, recipes: list[Recipe], split: str, progress: Progress | None = None
) -> list[Result]:
    results = []
    for result in compare(task, recipes, split, progress):
        if isinstance(result, DeclinedError):
            raise result
        results.append(result)
    return results


def _percent(share: float) -> float:
    return round(100 * float(share), 2)
