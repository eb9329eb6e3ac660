"""The methods against independent references, and their mathematical properties."""

import itertools
import re
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import linalg
from sklearn.cross_decomposition import CCA
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

from facecore import (
    DPCA,
    BackgroundWhitening,
    CCAFusion,
    ComponentSelector,
    Describe,
    Eigenfaces,
    FacecoreError,
    Fisherfaces,
    ICAFaces,
    KernelSVM,
    NearestFaces,
    NearestMean,
    RandomProjection,
    Recogniser,
    WithinClassWhitening,
)
from facecore.subspace.rules import like_image_closeness

seeds, sizes = st.integers(0, 999), st.integers(6, 30)


def sample(seed, count, width, classes=3):
    random = np.random.default_rng(seed)
    labels = np.arange(count) % classes
    return random.normal(size=(count, width)) + random.normal(size=(classes, width))[labels], labels


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "estimator",
    [
        Eigenfaces(),
        Eigenfaces(energy=0.9),
        DPCA(),
        ComponentSelector(),
        ComponentSelector("dpca"),
        Fisherfaces(),
        ICAFaces(),
        ICAFaces(architecture=2),
        CCAFusion(),
        WithinClassWhitening(),
        BackgroundWhitening(),
        NearestFaces(),
        NearestMean(),
        KernelSVM(),
        RandomProjection(),
        DPCA(energy=1, weighted=True),
        Describe(),
        Describe("equalise", "hog"),
        Recogniser(),
        Recogniser("dpca"),
    ],
    ids=repr,
)
def test_scikit_learn_contract(estimator):
    results = check_estimator(estimator, on_fail=None)
    assert [(r["check_name"], r["exception"]) for r in results if r["status"] == "failed"] == []


@pytest.mark.parametrize(
    "estimator",
    [
        *(kind(n_components=-3) for kind in (Eigenfaces, DPCA, ComponentSelector, Fisherfaces)),
        *(kind(n_components=0) for kind in (ICAFaces, CCAFusion, RandomProjection)),
        Eigenfaces(n_components=2.5),
        DPCA(energy=90),
        Fisherfaces(shrinkage=2),
        CCAFusion(ridge=-1),
        NearestFaces(neighbours=0),
    ],
    ids=repr,
)
def test_a_parameter_out_of_range_is_refused_by_name(estimator):
    with pytest.raises(FacecoreError, match=re.search(r"(\w+)=", repr(estimator))[1]):
        estimator.fit(*sample(0, 12, 6))


def test_importing_everything_sets_no_warning_filter_and_loads_no_streamlit():
    code = (
        "import sys, warnings, cv2, scipy.fft;"
        "import sklearn.svm, sklearn.decomposition, sklearn.calibration;"
        "before = list(warnings.filters); from facecore import *;"
        "assert warnings.filters == before, warnings.filters[:3];"
        "assert 'streamlit' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_grid_search_over_a_pipeline(people):
    steps = make_pipeline(Describe("equalise"), DPCA(), KNeighborsClassifier(1))
    search = GridSearchCV(steps, {"dpca__energy": [0.01, 0.9]}, cv=2)
    search.fit(people.images[:100].reshape(100, -1), people.labels[:100])
    assert search.best_params_ == {"dpca__energy": 0.9}


@given(seeds, sizes, sizes)
def test_both_routes_agree_with_scikit_learn(seed, count, width):
    rows, _ = sample(seed, count, width)
    ours, rank = Eigenfaces().fit(rows), min(count - 1, width)
    theirs = PCA(rank, svd_solver="full").fit(rows)
    assert ours.explained_variance_ == pytest.approx(theirs.explained_variance_)
    assert np.abs(ours.components_ @ theirs.components_.T) == pytest.approx(np.eye(rank), abs=1e-6)
    assert ours.inverse_transform(ours.transform(rows)) == pytest.approx(rows)


@given(seeds, sizes, sizes)
def test_signs_do_not_depend_on_the_order_of_images(seed, count, width):
    rows, _ = sample(seed, count, width)
    scores = Eigenfaces().fit(rows[::-1]).transform(rows)
    assert scores == pytest.approx(Eigenfaces().fit_transform(rows), abs=1e-6)
    assert (scores.max(axis=0) > -scores.min(axis=0)).all()


def test_five_tiny_images_have_four_sorted_positive_eigenvalues():
    rows = np.random.default_rng(0).integers(0, 256, (5, 64), dtype=np.uint8)
    values = Eigenfaces().fit(rows).explained_variance_
    assert values.dtype == float
    assert len(values) == 4
    assert (np.diff(values) < 0).all()
    assert values[-1] > 0


def test_twenty_large_colour_images_take_megabytes():
    rows = np.random.default_rng(0).integers(0, 256, (20, 128 * 128 * 3), dtype=np.uint8)
    tracemalloc.start()
    DPCA().fit(rows, np.arange(20) % 4)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 60e6


def test_identical_images_and_one_class_say_what_to_add():
    with pytest.raises(FacecoreError, match="Add photos that differ"):
        Eigenfaces().fit(np.full((3, 9), 0.1))
    with pytest.raises(FacecoreError, match="second class"):
        DPCA().fit(np.eye(4), [1, 1, 1, 1])


def libsvm_coefficients(rows, labels):
    scores = Eigenfaces().fit_transform(rows)
    standard = scores / scores.std(axis=0, ddof=1)
    svm = SVC(kernel="linear", C=1, tol=1e-5)
    return np.array([svm.fit(standard, labels == c).coef_[0] for c in np.unique(labels)])


@given(seeds, sizes, sizes, st.sampled_from([None, 1, 3]))
def test_dpca_equals_libsvm_at_any_rank_and_with_repeats(seed, count, width, repeated):
    rows, labels = sample(seed, count, width)
    if repeated:  # row 3 shares row 0's class, and row 1 does not
        rows[repeated] = rows[0]
    assert DPCA().fit(rows, labels).coef_ == pytest.approx(
        libsvm_coefficients(rows, labels), abs=5e-3
    )


@pytest.mark.parametrize("count", [400, 1207])
def test_closed_form_equals_libsvm_on_faces(people, count):
    images = people.images
    copies = [images, images[:, :, ::-1], np.roll(images, 2, 1), np.roll(images, 2, 2)]
    rows, labels = np.concatenate(copies)[:count].reshape(count, -1), np.arange(count) // 10 % 3
    assert DPCA().fit(rows, labels).coef_ == pytest.approx(
        libsvm_coefficients(rows, labels), abs=1e-5
    )


@given(seeds, st.floats(0.05, 0.99))
def test_dpca_keeps_the_shortest_prefix_of_unscaled_scores(seed, energy):
    rows, labels = sample(seed, 20, 40)
    dpca = DPCA(energy).fit(rows, labels)
    shares = dpca.weights_[dpca.selected_] / dpca.weights_.sum()
    assert shares[:-1].sum() <= energy < shares.sum()
    assert (np.diff(dpca.weights_[dpca.ranking_]) <= 0).all()
    assert dpca.transform(rows) == pytest.approx(
        Eigenfaces().fit_transform(rows)[:, dpca.selected_]
    )
    assert dpca.transform(dpca.inverse_transform(dpca.transform(rows))) == pytest.approx(
        dpca.transform(rows)
    )


@given(seeds, st.booleans())
def test_dpca_is_the_same_from_images_and_from_their_scores(seed, weighted):
    rows, labels = sample(seed, 20, 40)
    scores = Eigenfaces().fit_transform(rows)
    whole = DPCA(1.0, weighted=weighted).fit(rows, labels)
    after_pca = DPCA(1.0, weighted=weighted, precomputed=True).fit_transform(scores, labels)
    scale = np.sqrt(whole.weights_) / scores.std(axis=0, ddof=1) if weighted else 1
    assert whole.transform(rows) == pytest.approx((scores * scale)[:, whole.ranking_])
    assert whole.transform(rows) == pytest.approx(after_pca)
    assert whole.inverse_transform(after_pca) == pytest.approx(rows)


@pytest.mark.parametrize(
    ("rule", "kept"),
    [
        ("all", [0, 1, 2, 3, 4]),
        ("drop-last", [0, 1, 2]),
        ("energy", [0, 1]),
        ("stretch", [0, 1, 2, 3]),
        ("drop-first", [3, 4]),
        ("dpca", [2]),
        ("dpca-lda", [2]),
    ],
)
def test_selection_rules(rule, kept):
    signs = linalg.hadamard(8)[:, 1:6]
    scores, labels = signs * np.sqrt([100, 30, 5, 2, 0.5]), signs[:, 2]
    assert ComponentSelector(rule).fit(scores, labels).selected_.tolist() == kept


@given(seeds)
def test_like_image_difference_sums_over_pairs(seed):
    scores, labels = sample(seed, 14, 5)
    pairs = [(a, b) for a, b in itertools.combinations(range(14), 2) if labels[a] == labels[b]]
    expected = sum(np.abs(scores[a] - scores[b]) for a, b in pairs) / scores.var(axis=0, ddof=1)
    assert 1 / like_image_closeness(scores, labels) == pytest.approx(expected)
    ranking = ComponentSelector("like-image").fit(scores, labels).ranking_
    assert ranking.tolist() == np.argsort(expected).tolist()


@given(seeds)
def test_fisher_axes_have_the_greatest_fisher_ratios(seed):
    rows, labels = sample(seed, 40, 6, classes=4)
    fisher = Fisherfaces(shrinkage=0).fit(rows, labels)
    means = np.array([rows[labels == c].mean(axis=0) for c in range(4)])[labels]
    within, between = np.cov((rows - means).T), np.cov(means.T)
    ratios = [w @ between @ w / (w @ within @ w) for w in fisher.components_]
    assert ratios == pytest.approx(linalg.eigvalsh(between, within)[::-1][:3])
    assert np.linalg.norm(fisher.components_, axis=1) == pytest.approx(1)


def test_unit_axes_avoid_the_lda_trap(frames):
    rows, labels = frames.reshape(400, -1).astype(float), np.arange(400) // 10

    def accuracy(*steps):
        pipeline = make_pipeline(*steps, KNeighborsClassifier(1)).fit(rows[::2], labels[::2])
        return pipeline.score(rows[1::2], labels[1::2])

    assert accuracy(Eigenfaces(n_components=160), LinearDiscriminantAnalysis()) < 0.25
    assert accuracy(Fisherfaces(shrinkage=0)) == pytest.approx(0.93, abs=0.006)
    assert accuracy(Fisherfaces()) > 0.94


@pytest.mark.parametrize("architecture", [1, 2])
def test_ica_recovers_planted_sources(architecture):
    random = np.random.default_rng(0)
    sources, mixing = random.laplace(size=(3, 3000)), random.normal(size=(20, 3))
    rows = mixing @ sources if architecture == 1 else (mixing @ sources).T
    ica = ICAFaces(3, architecture).fit(rows)
    found = ica.basis_ if architecture == 1 else ica.transform(rows).T
    assert np.abs(np.corrcoef(found, sources)[:3, 3:]).max(axis=0).min() > 0.99
    assert ica.transform(rows) @ ica.basis_ + ica.mean_ == pytest.approx(rows)


@given(seeds)
def test_cca_without_a_ridge_equals_scikit_learn(seed):
    rows, _ = sample(seed, 60, 7)
    a, b = CCA(3, tol=1e-14, max_iter=9000).fit_transform(rows[:, :3], rows[:, 3:])
    joined, summed = (CCAFusion(3, how, ridge=0).fit(rows) for how in ("join", "sum"))
    assert joined.correlations(rows) == pytest.approx(
        np.diag(np.corrcoef(a.T, b.T)[:3, 3:]), abs=1e-4
    )
    assert summed.transform(rows) == pytest.approx(sum(np.hsplit(joined.transform(rows), 2)))


def test_plain_cca_finds_perfect_correlations_in_noise():
    noise = np.random.default_rng(0).normal(size=(530, 100))
    cca = CCAFusion(ridge=0).fit(noise[:30])
    assert cca.correlations(noise[:30]) == pytest.approx(1)
    assert np.abs(cca.correlations(noise[30:])).max() < 0.25


@given(seeds, st.integers(6, 250), st.integers(6, 250))
def test_whitening_gives_the_stated_dot_products_by_both_routes(seed, count, width):
    rows, labels = sample(seed, count, width)
    within = rows - np.array([rows[labels == c].mean(axis=0) for c in range(3)])[labels]
    metric = np.linalg.inv(within.T @ within / (0.05 * np.sum(within**2) / count) + np.eye(width))
    probes = sample(seed + 1, 4, width)[0]
    whitened = WithinClassWhitening().fit(rows, labels).transform(probes)
    probes -= rows.mean(axis=0)
    assert whitened @ whitened.T == pytest.approx(probes @ metric @ probes.T)


def test_copies_that_swap_two_classes_are_left_out():
    rows, labels = sample(0, 12, 5, classes=2)

    def whitened(*copies):
        wide = np.hstack([rows, *copies])
        return WithinClassWhitening(split=5).fit(wide, labels).transform(wide)

    assert whitened(np.roll(rows, 1, axis=0)) == pytest.approx(whitened())
    assert whitened(1.1 * rows) != pytest.approx(whitened())
