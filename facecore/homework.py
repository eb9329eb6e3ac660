"""Checks for the course kit's notebook: each runs a student's function beside facecore's answer.

A wrong answer is compared with the usual slips, so that the message can name the one made.
"""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

import numpy as np

from facecore.arrays import Floats, Labels
from facecore.errors import FacecoreError
from facecore.galleries.load import load_gallery
from facecore.subspace.dpca import DPCA
from facecore.subspace.eigenfaces import Eigenfaces

Answer = Callable[..., Any]
COMPONENTS = 20


class NotYetError(FacecoreError):
    """The answer is missing or wrong."""

    def _render_traceback_(self) -> list[str]:  # a notebook shows the message alone
        return [f"Not yet. {self}"]


@cache
def _faces() -> tuple[Floats, Labels, Eigenfaces]:
    """Every third photo, so that an answer copied from the notebook's own data does not pass."""
    task = load_gallery("orl").task("glasses")
    rows = task.images[::3].reshape(-1, task.images[0].size).astype(float)
    return rows, task.labels[::3], Eigenfaces(n_components=COMPONENTS).fit(rows)


def _array(what: str, answer: Any, shape: tuple[int, ...], hint: str) -> Floats:
    if answer is None or answer is Ellipsis:
        raise NotYetError(f"Your function does not return {what}. Replace the dots with your code.")
    values = np.asarray(answer)
    if values.shape != shape:
        raise NotYetError(f"The shape of {what} should be {shape}, not {values.shape}. {hint}")
    if np.iscomplexobj(values) or not np.isfinite(values).all():
        raise NotYetError(
            f"There are complex, infinite or NaN values in {what}. Use np.linalg.eigh rather than "
            "eig, and do not divide by zero."
        )
    return values.astype(float)


def _same(a: Floats, b: Floats) -> bool:
    return bool(np.allclose(a, b, rtol=1e-4, atol=1e-4 * np.abs(b).max()))


def _compare(what: str, values: Floats, right: Floats, slips: Mapping[str, Floats]) -> None:
    if not _same(values, right):
        worst = np.unravel_index(np.abs(values - right).argmax(), right.shape)
        place = list(map(int, worst))
        unknown = f"At {place} you have {values[worst]:.6g}, and facecore has {right[worst]:.6g}."
        reason = next((hint for hint, slip in slips.items() if _same(values, slip)), unknown)
        raise NotYetError(f"Something is wrong in {what}. {reason}")


def check_mean(mean_face: Answer) -> None:
    rows, _, pca = _faces()
    hint = "Average over the photos, which are the rows: axis=0."
    mean = _array("the mean", mean_face(rows.copy()), pca.mean_.shape, hint)
    slips = {
        "That is the sum. Divide it by the number of photos.": rows.sum(axis=0),
        "You divided by N - 1. A mean divides by N.": rows.sum(axis=0) / (len(rows) - 1),
    }
    _compare("the mean", mean, pca.mean_, slips)
    print("Right: your mean face is facecore's.")


def check_snapshot(snapshot: Answer) -> None:
    rows, _, pca = _faces()
    centred, right = rows - pca.mean_, pca.explained_variance_
    answer = snapshot(centred.copy(), COMPONENTS)
    if not isinstance(answer, tuple | list) or len(answer) != 2:
        raise NotYetError("Your function does not return two things: variances, eigenfaces.")
    variances = _array("the variances", answer[0], right.shape, "Keep only the first k.")
    ascending = np.linalg.eigvalsh(centred @ centred.T)[:COMPONENTS] / (len(rows) - 1)
    slips = {
        "Those are the eigenvalues of A A'. Divide them by N - 1.": right * (len(rows) - 1),
        "You divided by N. Divide by N - 1.": right * (len(rows) - 1) / len(rows),
        "Those are the smallest: eigh sorts upwards, so reverse its results.": ascending,
        "They are in rising order. Put the largest first.": right[::-1],
    }
    _compare("the variances", variances, right, slips)
    hint = "Each is a row of pixels: multiply each eigenvector of A A' by A."
    faces = _array("the eigenfaces", answer[1], pca.components_.shape, hint)
    if not _same(np.linalg.norm(faces, axis=1), np.ones(COMPONENTS)):
        raise NotYetError("Each eigenface should have length 1. Divide each row by its norm.")
    # An eigenvector's sign is arbitrary.
    if not _same(np.abs(np.sum(faces * pca.components_, axis=1)), np.ones(COMPONENTS)):
        raise NotYetError(
            "The variances are right, but the eigenfaces point elsewhere. eigh returns its "
            "eigenvectors as columns, and they need the same reordering as the eigenvalues."
        )
    print("Right: your eigenfaces are facecore's, up to their signs.")


def check_projection(project: Answer) -> None:
    rows, _, pca = _faces()
    probes, axes = rows[:7], pca.components_
    answer = project(probes.copy(), pca.mean_.copy(), axes.copy())
    hint = "Return a row for each photo, with a score for each eigenface."
    slips = {
        "Subtract the mean face first.": probes @ axes.T,
        "Subtract the training mean that you are given, not these photos' own.": (
            (probes - probes.mean(axis=0)) @ axes.T
        ),
    }
    scores = _array("the scores", answer, (len(probes), COMPONENTS), hint)
    _compare("the scores", scores, pca.transform(probes), slips)
    print("Right: your scores are facecore's.")


def check_rule(rule: Answer) -> None:
    """With two classes, the F-score ranks components exactly as DPCA's SVM weights do."""
    rows, labels, _ = _faces()
    scores, right = Eigenfaces().fit_transform(rows), DPCA().fit(rows, labels).weights_
    hint = "Return one weight for each component, which is a column of the scores."
    weights = _array("the weights", rule(scores.copy(), labels.copy()), right.shape, hint)
    theirs, ours = (np.argsort(-each)[:10] + 1 for each in (weights, right))
    if not np.array_equal(theirs, ours):
        is_reversed = np.array_equal(np.argsort(weights)[:10] + 1, ours)
        hint = (
            "It is upside down: the most useful component needs the highest weight."
            if is_reversed
            else "Divide by the spread within the classes, or large components always win, and "
            "count each class by its number of photos."
        )
        raise NotYetError(
            f"Your rule ranks first {theirs[:5].tolist()}, and facecore {ours[:5].tolist()}. {hint}"
        )
    print("Right: your rule ranks the components as DPCA's SVM does.")
