import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.datasets import load_iris
from sklearn.exceptions import NotFittedError
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from facecore import Eigenfaces, KernelSVM, NearestFaces
from facecore.catalogue import DISTANCES
from facecore.matching.distances import distances_to
from facecore.matching.nearest import RankVote

REFERENCES = {
    "euclidean": cdist,
    "manhattan": lambda a, b: np.abs(a[:, None] - b).sum(axis=2),
    "mahalanobis": lambda a, b: cdist(a, b, "seuclidean", V=b.var(axis=0, ddof=1)),
    "correlation": lambda a, b: cdist(a, b, "correlation"),
    "cosine": lambda a, b: cdist(a, b, "cosine"),
    "weighted-dot": lambda a, b: -np.einsum("ik,jk,k->ij", a, b, 1 / b.std(axis=0, ddof=1)),
}


@pytest.mark.parametrize("distance", DISTANCES)
@given(seed=st.integers(0, 999))
def test_distances_and_their_terms(distance, seed):
    probes, points = np.split(
        np.random.default_rng(seed).normal(size=(12, 5)) * [9, 5, 3, 2, 1], [4]
    )
    measure, expected = distances_to(points, distance), REFERENCES[distance](probes, points)
    assert measure(probes) == pytest.approx(expected)
    power = 2 if distance in ("euclidean", "mahalanobis") else 1
    assert measure.terms(probes[0], 3).sum() == pytest.approx(expected[0, 3] ** power)


@pytest.mark.parametrize("distance", DISTANCES)
def test_no_distance_is_ever_nan(distance):
    for points in (np.zeros((3, 2)), np.array([[1.0], [2.0]]), np.ones((1, 4))):
        assert np.isfinite(distances_to(points, distance)(points)).all()


@pytest.mark.parametrize(
    ("distance", "same"),
    [("euclidean", True), ("cosine", True), ("manhattan", False), ("correlation", False)],
)
def test_which_distances_survive_the_move_to_eigenspace(people, distance, same):
    rows = people.images[:30].reshape(30, -1).astype(float)
    centred, scores = rows - rows.mean(axis=0), Eigenfaces().fit_transform(rows)
    assert (
        np.allclose(
            distances_to(centred, distance)(centred), distances_to(scores, distance)(scores)
        )
        == same
    )


@given(st.integers(0, 999), st.sampled_from([1, 3, 5]))
def test_neighbours_vote_as_in_scikit_learn(seed, neighbours):
    rows, labels = np.random.default_rng(seed).normal(size=(40, 3)), np.arange(20) % 2
    ours = NearestFaces(neighbours=neighbours).fit(rows[:20], labels)
    theirs = KNeighborsClassifier(neighbours).fit(rows[:20], labels)
    assert ours.predict(rows[20:]).tolist() == theirs.predict(rows[20:]).tolist()


def test_voting_counts_ranks_and_not_distances():
    points, probe = np.array([[1.0, 3], [50, 1], [0, 4], [60, 3.5]]), np.zeros((1, 2))
    labels = ["second twice", "third and first", "first and last", "last and third"]
    assert NearestFaces().fit(points[1:], labels[1:]).predict(probe) == ["first and last"]
    assert RankVote(split=1).fit(points[1:], labels[1:]).predict(probe) == ["third and first"]


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "sigmoid"])
def test_svm_probabilities_agree_with_its_answers(kernel):
    rows, labels = load_iris(return_X_y=True)
    svm = KernelSVM(kernel, C=1).fit(rows[::2], labels[::2])
    probabilities = svm.predict_proba(rows[1::2])
    assert probabilities.sum(axis=1) == pytest.approx(1)
    assert probabilities.argmax(axis=1).tolist() == svm.predict(rows[1::2]).tolist()
    assert svm.score(rows[1::2], labels[1::2]) > 0.8
    theirs = make_pipeline(
        StandardScaler(), SVC(kernel=kernel, coef0=float(kernel == "poly"), tol=1e-5)
    )
    expected = theirs.fit(rows[::2], labels[::2]).decision_function(rows[1::2])
    assert svm.class_scores(rows[1::2]) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    "rows",
    [np.ones((2, 3)), np.ones(4), np.ones((0, 4)), np.full((1, 4), np.nan), np.ones((1, 4, 1))],
)
def test_plain_arrays_that_skip_the_slow_check_are_still_refused_where_they_are_wrong(rows):
    with pytest.raises(ValueError, match=r"features|2D|sample|NaN|dim 3"):
        NearestFaces().fit(np.eye(4), list("abcd")).distances(rows)
    with pytest.raises(NotFittedError):
        NearestFaces().distances(rows)
