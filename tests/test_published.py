"""Every published or independently checked value."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA

from facecore import PRESETS, FacecoreError, Fold, evaluate, load_gallery
from facecore.experiments import published
from facecore.experiments.splits import make_splits
from facecore.figures.worked import TINY_IMAGES, TWO_CLASSES, worked_lda, worked_pca
from facecore.galleries.sources import from_path


@pytest.fixture(scope="module")
def thesis(yale64):
    return published.reproduce_dpca(yale64)


@pytest.fixture(scope="module")
def whole_orl():
    return load_gallery("orl", framing="whole")


def test_the_thesis_table(thesis):
    ours = [row["ours"] for row in thesis["accuracy"] if row["distance"] != "correlation"]
    assert ours == [60, 60, 65, 60, 50, 65, 50, 50, 55, 80, 80, 85, 75, 80, 85, 55, 65, 80]


@pytest.mark.parametrize("label", ["expression", "lighting"])
def test_other_signs_give_each_published_correlation_cell(yale64, thesis, label):
    task, random = yale64.task(label), np.random.default_rng(0)
    train, test = make_splits(task, "first:10")[0]
    rows = task.images.reshape(len(task), -1).astype(float)
    pca = PCA(39, svd_solver="full").fit(rows[train])
    kept = {r["method"]: r["published"] for r in thesis["components"] if r["task"] == label}
    for cell in thesis["accuracy"]:
        if (cell["task"], cell["distance"]) == (label, "correlation"):
            scores, reached = pca.transform(rows)[:, np.array(kept[cell["method"]]) - 1], set()
            for signs in random.choice([-1, 1], (400, scores.shape[1])):
                nearest = cdist(signs * scores[test], signs * scores[train], "correlation").argmin(
                    1
                )
                reached.add(5 * np.sum(task.labels[train][nearest] == task.labels[test]))
            assert {cell["ours"], cell["published"]} <= reached


@pytest.mark.parametrize(
    ("label", "first", "kept", "energy", "order", "rank_of_first"),
    [
        (
            "expression",
            27.9,
            19,
            90.6,
            "10 2 14 6 13 7 11 17 9 16 3 8 18 23 31 5 4 19 30 29 27 35",
            38,
        ),
        ("lighting", 39.1, 13, 90.2, "1 8 2 3 4 17 9 26 7 6 10 15 19 21", 0),
    ],
)
def test_the_thesis_components(yale64, thesis, label, first, kept, energy, order, rank_of_first):
    task = yale64.task(label)
    fold = Fold(task, *make_splits(task, "first:10")[0])
    shares = 100 * fold.eigenspace(PRESETS["pca"]).steps["subspace"].explained_variance_ratio_
    assert (len(shares), round(shares[0], 1), round(shares[:kept].sum(), 1)) == (39, first, energy)
    assert fold.space(PRESETS["pca90"]).size == kept
    dpca = fold.selector(replace(PRESETS["dpca"], cutoff=0.88))
    assert " ".join(map(str, dpca.selected_ + 1)) == order
    assert dpca.ranking_[rank_of_first] == 0
    assert all(row["same_set"] for row in thesis["components"])


def test_dpca_does_not_always_win(yale64):
    task = yale64.task("expression")
    results = [evaluate(task, method, "leave-person-out") for method in ("pca", "pca90", "dpca")]
    assert [round(100 * result.accuracy, 1) for result in results] == [56.7, 55.0, 53.3]


def test_the_thesis_refuses_other_images(orl):
    with pytest.raises(FacecoreError, match="other images"):
        published.reproduce_dpca(orl)


@pytest.mark.parametrize(
    ("split", "energy", "kept", "percent"),
    [
        ("first:5", 1.0, 199, 90.0),
        ("first:5", 0.9, 71, 88.5),
        ("odd-even", 0.8, 36, 95),
        ("odd-even", 0.85, 51, 95),
        ("odd-even", 0.9, 76, 94),
        ("odd-even", 0.95, 115, 94),
    ],
)
def test_orl_at_full_size(whole_orl, split, energy, kept, percent):
    task, recipe = whole_orl.task(), replace(PRESETS["pca90"], cutoff=energy)
    assert Fold(task, *make_splits(task, split)[0]).space(recipe).size == kept
    assert 100 * evaluate(task, recipe, split).accuracy == pytest.approx(percent)


def test_three_by_three_example():
    worked = worked_pca(np.array(TINY_IMAGES, float))
    assert worked.eigenvalues == pytest.approx([153522, 50696, 22781], abs=1)
    assert worked.distances == pytest.approx([296, 18, 508, 449], abs=0.6)
    for scatter, vectors in (
        (worked.pixel_scatter, worked.eigenfaces),
        (worked.image_scatter, worked.mixtures),
    ):
        assert vectors @ scatter == pytest.approx(worked.eigenvalues[:, None] * vectors)


def test_two_class_example():
    worked = worked_lda(np.reshape(TWO_CLASSES, (2, 5, 2)).astype(float))
    assert worked.within == pytest.approx(np.array([[2.64, -0.44], [-0.44, 5.28]]))
    assert worked.ratios["LDA"] == pytest.approx(15.657, abs=5e-4)
    assert worked.axes["LDA"] == pytest.approx([0.920, 0.393], abs=5e-4)


def test_ar_gender(data):
    row = published.reproduce_svm(from_path(data / "myARgender.mat")[0])["accuracy"][0]
    assert (row["kernel"], row["correct"], row["n_test"], row["ours"]) == ("poly", 650, 700, 92.86)


@pytest.mark.parametrize(
    ("name", "expected"), [("ORL", [94.0, 94.8, 93.0, 95.2]), ("UMIST", [82.7, 84.7, 83.0, 84.2])]
)
def test_fusion_is_near_an_independent_run(request, whole_orl, name, expected):
    gallery = (
        whole_orl if name == "ORL" else load_gallery(request.getfixturevalue("data") / "UMIST.mat")
    )
    rows = published.reproduce_cca(gallery)["accuracy"][:4]
    # The reference drew other splits, and let UMIST's ten repeated images cross them.
    assert [row["ours"] for row in rows] == pytest.approx(expected, abs=1.5)
