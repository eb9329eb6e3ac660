"""The engine against scikit-learn and OpenCV, side by side in one run.

    python -m benchmarks.peers [FACES...]

OpenCV's row needs opencv-contrib-python-headless in place of opencv-python-headless.
"""

import sys
from dataclasses import replace

import cv2
import numpy as np
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectFromModel
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from benchmarks.common import enlarged, row, seconds
from facecore import DPCA, PRESETS, Eigenfaces, compare
from facecore.experiments.splits import make_splits

METHODS, DISTANCES = (
    ("pca", "pca90", "dpca"),
    ("euclidean", "manhattan", "mahalanobis", "correlation"),
)


def svms():
    return make_pipeline(StandardScaler(), OneVsRestClassifier(SVC(kernel="linear")))


class ByWeight(SelectFromModel):
    """DPCA's selection from scikit-learn's parts."""

    def _get_support_mask(self):
        weights = np.mean([svm.coef_[0] ** 2 for svm in self.estimator_[-1].estimators_], axis=0)
        order = np.argsort(-weights)
        return np.argsort(order) <= np.searchsorted(np.cumsum(weights[order]), 0.9 * weights.sum())


def pipeline(method, distance, count):
    steps = [PCA(0.9 if method == "pca90" else count - 1, svd_solver="full")]
    steps += [ByWeight(svms())] if method == "dpca" else []
    steps += [StandardScaler()] if distance == "mahalanobis" else []
    return make_pipeline(
        *steps, KNeighborsClassifier(1, metric=distance.replace("mahalanobis", "euclidean"))
    )


def versus(work, peer, ours, theirs):
    ours, theirs = seconds(ours), seconds(theirs)
    row(work, peer, ours, theirs, f"{theirs / ours:.1f}x")


def fits(count):
    task = enlarged(count).task()
    rows, labels = task.images.reshape(count, -1).astype(float), task.labels
    work, ours = f"Eigenfaces fit, {count:,}", lambda: Eigenfaces().fit(rows)
    versus(work, "scikit-learn `PCA`", ours, lambda: PCA().fit(rows))
    if hasattr(cv2, "face"):
        numbers = np.unique(labels, return_inverse=True)[1].astype(np.int32)
        opencv = cv2.face.EigenFaceRecognizer_create()
        versus(work, "OpenCV", ours, lambda: opencv.train(list(task.images), numbers))
    peer = make_pipeline(PCA(count - 1, svd_solver="full"), svms())
    versus(
        f"DPCA fit, {count:,}",
        "`PCA`, scaler, `SVC`",
        lambda: DPCA().fit(rows, labels),
        lambda: peer.fit(rows, labels),
    )


def table():
    gallery, cells = enlarged(400), [(m, d) for m in METHODS for d in DISTANCES]
    task, scores = gallery.task(), {}
    rows = task.images.reshape(400, -1).astype(float)

    def ours():
        recipes = [replace(PRESETS[method], distance=distance) for method, distance in cells]
        scores["ours"] = [
            result.accuracy for result in compare(gallery.task(), recipes, "random:5")
        ]

    def theirs():
        scores["theirs"] = [
            np.mean(
                [
                    pipeline(*cell, len(a))
                    .fit(rows[a], task.labels[a])
                    .score(rows[b], task.labels[b])
                    for a, b in make_splits(task, "random:5")
                ]
            )
            for cell in cells
        ]

    versus("3 x 4 table, 20 ORL splits", "a `Pipeline` a cell", ours, theirs)
    gaps = np.abs(np.subtract(scores["ours"], scores["theirs"])).reshape(3, 4)
    print(
        f"Largest gap in accuracy, apart from sign-dependent correlation: {gaps[:, :3].max():.2%}"
    )


if __name__ == "__main__":
    for count in map(int, sys.argv[1:] or (400, 2400)):
        fits(count)
    table()
