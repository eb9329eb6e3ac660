"""The numbers behind each explanation, against independent calculations."""

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.svm import SVC

from facecore import PRESETS, Fold, Recipe, recognise
from facecore.catalogue import SUBSPACES
from facecore.figures import damage, kernels, matching, pictures, spectrum
from facecore.figures.correlations import canonical_correlations
from facecore.figures.cosines import cosines
from facecore.figures.hyperplane import hyperplane_walk
from facecore.figures.morph import faces_between
from facecore.figures.rebuild import rebuild_errors, rebuilt_rows
from facecore.imaging import drawing, features
from tests.helpers import with_counts


@pytest.fixture(scope="module")
def fold(orl):
    return Fold(with_counts(orl, *[8] * 5).task(), np.arange(0, 40, 2), np.arange(1, 40, 2))


@pytest.fixture(scope="module")
def rows(fold):
    return fold.task.images.reshape(40, -1).astype(float)


def test_rebuilding_and_its_error_agree_with_scikit_learn(fold, rows):
    pca, image = PCA(5, svd_solver="full").fit(rows[::2]), fold.task.images[1]
    expected = pca.inverse_transform(pca.transform(rows[1:2]))[0]
    assert rebuilt_rows(fold, image, np.arange(19), [5])[0] == pytest.approx(expected)
    assert pictures.reconstruct(fold, Recipe(components=5), image) == pytest.approx(expected)
    error = np.sqrt(np.mean((rows[1] - expected) ** 2))
    assert rebuild_errors(fold, image, np.arange(19))[5] == pytest.approx(error)


def test_the_energy_curve_marks_what_scikit_learn_keeps(fold, rows):
    kept = PCA(0.8, svd_solver="full").fit(rows[::2]).n_components_
    assert spectrum.energy(fold, 0.8).notice.startswith(f"The first {kept} of 19 ")


def test_halfway_between_training_faces_is_their_mean(fold, rows):
    halfway = faces_between(fold, fold.task.images[0], fold.task.images[8], np.array([0.5]))
    assert halfway[0] == pytest.approx((rows[0] + rows[8]) / 2)


def test_the_walk_reaches_each_output_of_libsvm(fold, rows):
    pca = PCA(19, whiten=True, svd_solver="full").fit(rows[::2])
    svm = SVC(kernel="linear", tol=1e-6).fit(pca.transform(rows[::2]), fold.labels == "p2")
    walked = hyperplane_walk(fold, fold.task.images[1], 2, np.array([-1.0, 0, 2]))
    assert svm.decision_function(pca.transform(walked)) == pytest.approx([-1, 0, 2], abs=1e-3)


def test_every_cosine_together_gives_the_face_back(fold):
    panels = {panel.title: panel.frames for panel in cosines(fold.task.images[0]).panels}
    assert panels["Rebuilt"][-1].tolist() == fold.task.images[0].tolist()
    assert np.unique(panels["Rebuilt"][0]).tolist() == [round(fold.task.images[0].mean())]


def test_damage_starts_at_the_clean_accuracy_and_falls(fold):
    curve = damage.accuracy_under(fold, PRESETS["pca"], "Cover")
    assert curve[0] == fold.correct(PRESETS["pca"]).mean() > curve[-1] + 0.3


def test_plain_cca_is_perfect_on_its_own_faces_only(fold):
    training, held_out = canonical_correlations(fold, 0.0).chart.data
    assert training.y == pytest.approx([1] * 19)
    assert np.mean(held_out.y) < 0.99


def test_the_lifted_rings_lie_on_either_side_of_the_plane():
    points, rings, _, plane = kernels.lifted_rings()
    above = points[:, 2] > points[:, :2] @ plane[:2] + plane[2]
    assert above.tolist() == (rings == "outer").tolist()


def test_an_edge_is_drawn_where_it_lies_and_along_itself():
    image = np.zeros((1, 64, 64), np.uint8)
    image[0, 20:] = 200
    picture = drawing.strokes(features.hog(image), (64, 64))[0]
    assert picture[16:64].sum() == pytest.approx(picture.sum())  # drawn at twice the size
    cell = picture[32:48, 48:64] > picture.max() / 4
    assert cell.any(axis=0).sum() > 1.5 * cell.any(axis=1).sum()


@pytest.mark.parametrize("looks_at", ["pixels", "dct", "hog", "lbp"])
@pytest.mark.parametrize("subspace", SUBSPACES)
def test_every_recipe_can_show_its_steps(fold, subspace, looks_at):
    recipe, image = Recipe(features=looks_at, subspace=subspace), fold.task.images[1]
    verdict = recognise(fold, recipe, image, threshold=1e9)
    exhibits = [
        matching.steps(fold, recipe, "It", image, verdict),
        matching.differences(fold, recipe, image, verdict, 0),
        spectrum.basis_images(fold, recipe, "It", 2),
    ]
    flat = [t.caption for exhibit in exhibits for t in exhibit.tiles if np.ptp(t.image) <= 20]
    assert flat == ["No. 1"] * ((subspace, looks_at) == ("none", "dct"))  # the constant wave
    assert len(exhibits[0].tiles) == 5
