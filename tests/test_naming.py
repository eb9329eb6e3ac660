"""The newcomer is named and a stranger is not, at every size of gallery."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.base import clone

from benchmarks.strangers import measure
from facecore import PRESETS, Fold, load_gallery, recognise
from facecore.errors import DeclinedError
from facecore.experiments.splits import make_splits
from facecore.galleries.gallery import Gallery
from facecore.imaging.alter import reframe, shade
from facecore.imaging.patterns import CHANNELS, patterns
from facecore.subspace.background import BackgroundWhitening
from facecore.training.forgetting import without_person, without_photo
from facecore.training.record import track_record
from facecore.ui.cache import bundled_twin
from tests.helpers import with_counts


def cosines(a, b):
    return a @ b.T / np.outer(np.linalg.norm(a, axis=1), np.linalg.norm(b, axis=1))


def by_formula(rows, classes, probes, centre=None):
    """Cosines to each class's mean under (S + 0.3 I)^-1, written out."""
    means = np.array([rows[classes == c].mean(axis=0) for c in np.unique(classes)])
    centre = means.mean(axis=0) if centre is None else centre
    within = rows - means[np.unique(classes, return_inverse=True)[1]]
    scatter = within.T @ within + (means - centre).T @ (means - centre)
    root = np.linalg.cholesky(np.linalg.inv(scatter + 0.3 * np.eye(rows.shape[1])))
    return cosines((probes - centre) @ root, (means - centre) @ root)


@pytest.mark.parametrize("width", [12, 90])
def test_whitening_and_forgetting_equal_the_formula_fitted_afresh(width):
    random, classes = np.random.default_rng(width), np.repeat(np.arange(6), 4)
    raw = random.normal(size=(6, width))[classes] + random.normal(size=(24, width))
    whitened = (fitted := BackgroundWhitening().fit(raw, classes)).transform(raw)
    means = whitened.reshape(6, 4, -1).mean(axis=1)
    rows = raw - raw.mean(axis=0)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    assert cosines(whitened, means) == pytest.approx(by_formula(rows, classes, rows))

    mine, others = whitened[8:12], classes != 2
    products = mine @ mine.T, mine @ means.T, np.sum(means**2, axis=1)
    assert np.delete(without_person(*products, 2, fitted.shares_[2]), 2, axis=1) == pytest.approx(
        by_formula(rows[others], classes[others], rows[8:12])
    )
    rest = np.arange(24) != 9
    assert without_photo(
        mine[1] @ mine[1], means @ mine[1], means @ means[2], products[2], 2, 4
    ) == pytest.approx(by_formula(rows[rest], classes[rest], rows[9:10], rows.mean(axis=0))[0])


def test_patterns_ignore_a_mirror_and_brightness_but_keep_the_side_of_the_light(orl):
    image = orl.images[0]
    rows = patterns(np.array([image, image[:, ::-1], image // 3, shade(image, 70), orl.images[1]]))
    plain, mirrored = rows[:2].reshape(2, CHANNELS, -1)
    assert mirrored[:, :40] == pytest.approx(plain[:, :40], abs=2e-3)
    assert mirrored[:, 40:] == pytest.approx(-plain[:, 40:], abs=2e-3)
    _, dim, shaded, another_photo = np.linalg.norm(rows[1:] - rows[0], axis=1)
    assert 2 * dim < shaded < another_photo
    assert not patterns(np.full((1, 64, 64), 90, np.uint8)).any()


@pytest.mark.parametrize(("people", "background"), [(1, 39), (9, 31), (10, 0), (32, 0)])
def test_the_background_never_holds_the_gallerys_people_nor_orls_test_photos(
    orl, people, background
):
    whitening = Fold(with_counts(orl, *[2] * people).task()).space(PRESETS["best"]).steps
    assert len(whitening["subspace"].shares_) == people + background


def test_orl_in_another_framing_gets_no_background_and_other_sets_keep_it(orl, lfw, london):
    tight = replace(orl, images=np.array([reframe(image, zoom=1.25) for image in orl.images]))
    whole, small = load_gallery("orl", framing="whole"), load_gallery("orl", size="32")
    for task in (whole.task(), whole.task("glasses"), small.task(), tight.task()):
        fold = Fold(task, np.arange(0, len(task), 2))
        assert len(fold.space(PRESETS["best"]).steps["subspace"].shares_) == fold.class_count
    for fold in (Fold(lfw.task()), Fold(london.task())):
        assert len(fold.space(PRESETS["best"]).steps["subspace"].shares_) == fold.class_count + 40


def test_the_pipeline_of_best_can_be_cloned_and_fitted_alone(yale):
    task = yale.task()
    model = Fold(task, *make_splits(task, "first:2")[0]).model("best")
    train, test = make_splits(task, "first:2")[0]
    alone = clone(model.pipeline).fit(task.images[train], task.labels[train])
    assert alone[:-1].transform(task.images[test]) == pytest.approx(model.space.test, abs=1e-4)


@pytest.mark.parametrize("method", PRESETS)
@pytest.mark.parametrize("photos", [1, 4])
def test_a_gallery_of_one_person_is_answered_or_declined_with_the_reason(yale, method, photos):
    fold = Fold(Gallery.empty().add(yale.images[:photos], {"person": "Ada"}).task())
    if method == "best":
        assert recognise(fold, method, yale.images[photos - 1]).headline == "This is Ada"
        assert recognise(fold, method, yale.images[60]).label is None
    else:
        with pytest.raises(DeclinedError, match="two people"):
            recognise(fold, method, yale.images[0])


@pytest.mark.parametrize(
    ("source", "people", "photos", "added", "target"),
    [
        ("lfw", 1, 5, False, 0.75),
        ("lfw", 1, 5, True, 0.75),
        ("lfw", 3, 5, False, 0.7),
        ("lfw", 24, 5, False, 0.6),
        ("london", 3, 1, False, 0.9),
    ],
)
def test_people_are_named_and_strangers_are_not(
    request, orl, source, people, photos, added, target
):
    task = request.getfixturevalue(source).task()
    right, strangers = measure(task, "best", people, photos, orl if added else None, trials=8)
    assert right >= target
    assert strangers <= 0.05


def test_a_burst_of_nearly_equal_frames_lets_in_no_stranger_at_the_same_camera(london):
    task = london.task()
    first, *others = (np.flatnonzero(task.labels == name) for name in np.unique(task.labels))
    burst = [reframe(task.images[first[0]], right=step / 2, tilt=step) for step in range(-3, 4)]
    fold = Fold(Gallery.empty().add(burst, {"person": "Ada"}).task())
    assert recognise(fold, "best", task.images[first[1]]).label == "Ada"
    assert np.mean([recognise(fold, "best", task.images[at[0]]).known for at in others]) <= 0.05
    assert "much alike" in track_record(fold, "best").caveat


def test_one_person_under_two_names_does_not_shut_the_others_out(orl):
    gallery = with_counts(orl, *[5] * 15).add(orl.images[5:10], {"person": "p0 again"})
    fold = Fold(gallery.task())
    names = [recognise(fold, "best", orl.images[10 * p + 7]).label for p in range(1, 15)]
    assert np.mean(np.array(names) == [f"p{p}" for p in range(1, 15)]) > 0.85


def test_the_three_answers_follow_the_distance(orl):
    fold = Fold(with_counts(orl, 3, 3).task())
    face, stranger = orl.images[5], orl.images[200]
    assert recognise(fold, "best", face).headline == "This is p0"
    doubtful = recognise(fold, "best", face, threshold=recognise(fold, "best", face).judged - 0.01)
    assert (doubtful.headline, doubtful.label) == ("Not sure; closest is p0", None)
    assert recognise(fold, "best", stranger).headline == "Nobody I know"


def test_a_photo_is_not_matched_with_itself(orl):
    fold = Fold(with_counts(orl, 3, 3).task())
    assert fold.without(orl.images[7]) is fold
    verdict = recognise(fold.without(orl.images[11]), "best", orl.images[11])
    assert verdict.label == "p1"
    assert 4 not in verdict.nearest
    with pytest.raises(DeclinedError, match="No other photo"):
        recognise(Fold(with_counts(orl, 1).task()).without(orl.images[0]), "best", orl.images[0])


def test_orl_answers_for_its_copy_once_the_added_photo_is_left_out(orl):
    photo = orl.images[7, :, ::-1]
    copy = orl.add([photo], {"person": "Ada"})
    fold = Fold(copy.task()).without(photo)
    for method in ("best", "dpca"):
        own, shared = (recognise(each, method, photo) for each in (fold, bundled_twin(fold)))
        assert (own.label, own.nearest.tolist()) == (shared.label, shared.nearest.tolist())
        assert (own.judged, own.limit) == pytest.approx((shared.judged, shared.limit))
    for edited in (
        copy.relabel([0], "person", "s2"),
        copy.remove([0]),
        copy.add([photo // 2], {"person": "Bo"}),
    ):
        assert bundled_twin(Fold(edited.task()).without(photo)) is None


@pytest.mark.parametrize("method", ["dpca", "best", "svm"])
def test_a_track_record_counts_the_verdicts_that_a_user_gets(orl, method):
    task = with_counts(orl, *[6] * 12).task()
    fold = Fold(task, *make_splits(task, "first:3")[0])
    labels = np.array([recognise(fold, method, task.images[at]).label for at in fold.test])
    record = track_record(fold, method)
    assert record.photos == 36
    assert record.right == pytest.approx(np.mean(labels == task.labels[fold.test]))
    assert record.unknown == pytest.approx(np.mean([label is None for label in labels]))
    assert record.right + record.wrong + record.unknown == pytest.approx(1)
    assert record.strangers <= 0.1


def test_a_newcomers_record_is_their_own_and_not_orls(orl, lfw):
    fold = Fold(orl.add(lfw.images[:5], {"person": "Ada"}).task())
    by_pixels, best = track_record(fold, "dpca"), track_record(fold, "best")
    assert (by_pixels.right, by_pixels.carries_over) == (0, False)
    assert (best.photos, best.carries_over) == (5, True)
    assert best.right >= 0.6


def test_pixel_figures_for_an_expression_do_not_carry_over(orl):
    fold = Fold(orl.task("expression"))
    assert "chance" in track_record(fold, "pca").caveat
    assert track_record(fold, "best").carries_over
    assert track_record(fold, "best").strangers is None
    assert track_record(Fold(with_counts(orl, 1, 1).task()), "best") is None


def test_reusing_orls_patterns_changes_no_row(orl):
    task = with_counts(orl, 2, 2).add([255 - orl.images[0]], {"person": "new"}).task()
    assert np.array_equal(Fold(task).described(PRESETS["best"]).train, patterns(task.images))


def test_smiles_learnt_on_orl_carry_over_to_london(orl, london):
    model, target = Fold(orl.task("expression")).model("best"), london.task("expression")
    assert np.mean(model.classifier.predict(model.project(target.images)) == target.labels) >= 0.8
