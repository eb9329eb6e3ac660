from dataclasses import replace

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from facecore import PRESETS, FacecoreError, Fold, Recipe, Recogniser, evaluate, recognise
from facecore.catalogue import DISTANCES
from facecore.errors import DeclinedError
from facecore.experiments.splits import make_splits, place_in_class
from facecore.galleries.gallery import Gallery
from facecore.lesson import Lesson
from facecore.training.threshold import calibrate
from tests.helpers import with_counts


@pytest.fixture(scope="module")
def small(orl):
    return with_counts(orl, *[8] * 8).task()


def test_a_recipe_answers_as_a_scikit_learn_pipeline_does(people):
    train, test = make_splits(people, "first:5")[0]
    rows = people.images.reshape(400, -1).astype(float)
    answers = [
        estimator.fit(rows[train], people.labels[train]).predict(rows[test]).tolist()
        for estimator in (Recogniser("pca90"), make_pipeline(PCA(0.9), KNeighborsClassifier(1)))
    ]
    assert answers[0] == answers[1]


@pytest.mark.parametrize(("counts", "axes"), [((2, 2), 1), ((2, 1, 1, 1), 3)])
def test_lda_works_with_the_axes_that_the_data_allows(orl, counts, axes):
    fold = Fold(with_counts(orl, *counts).task())
    assert fold.space(PRESETS["lda"]).size == axes
    assert recognise(fold, "lda", orl.images[10]).label == "p1"


@pytest.mark.parametrize("method", PRESETS)
def test_one_photo_a_person_works_or_declines_with_the_reason(orl, method):
    fold = Fold(with_counts(orl, 1, 1, 1).task())
    if method == "lda":
        with pytest.raises(DeclinedError, match="Add a second photo"):
            recognise(fold, method, orl.images[10])
    else:
        assert recognise(fold, method, orl.images[10]).label == "p1"
        assert recognise(fold, method, orl.images[200]).label is None


def test_one_class_or_identical_images_say_what_to_add(orl):
    with pytest.raises(FacecoreError, match="second class"):
        Gallery.empty().add(orl.images[:3], {"expression": "glad"}).task("expression")
    same = (
        Gallery.empty().add([orl.images[0]], {"person": "a"}).add([orl.images[0]], {"person": "b"})
    )
    with pytest.raises(FacecoreError, match="photos that differ"):
        same.task()


def test_impossible_counts_are_capped_and_said(orl, small):
    capped = recognise(Fold(small), Recipe(components=999), orl.images[9])
    assert "Only 63 of the 999" in capped.notes[0]
    single = recognise(Fold(small), Recipe(components=1, distance="correlation"), orl.images[9])
    assert "Correlation needs more than one" in single.notes[0]
    assert np.isfinite(single.distances).all()


@pytest.mark.parametrize("label", ["person", "expression", "glasses", "lighting"])
def test_samples_are_never_trained_on(orl, label):
    lesson = Lesson(orl.task(label))
    task, train = lesson.task, lesson.held_out.train
    assert len(lesson.samples) > 50
    assert not set(lesson.samples) & set(train)
    assert set(task.people[lesson.samples]).isdisjoint(task.people[train]) == (label != "person")


def named(fold, method, images):
    return np.array([recognise(fold, method, image).label or "" for image in images])


def without_strangers(task, photos):
    stranger = np.isin(task.labels, np.array_split(list(dict.fromkeys(task.labels)), 4)[3])
    early = place_in_class(task, np.arange(len(task))) < photos
    return Fold(task, np.flatnonzero(early & ~stranger)), ~early & ~stranger, stranger & task.found


def test_best_names_known_people_and_not_strangers(people):
    fold, known, stranger = without_strangers(people, 5)
    assert np.mean(named(fold, "best", people.images[known]) == people.labels[known]) >= 0.95
    assert np.mean(named(fold, "best", people.images[stranger]) != "") <= 0.05


@pytest.mark.parametrize("distance", DISTANCES)
def test_few_strangers_are_named_at_any_distance(people, london, distance):
    fold, _, stranger = without_strangers(people, 5)
    for strangers in (people.images[stranger], london.images):
        assert np.mean(named(fold, Recipe(distance=distance), strangers) != "") <= 0.05


@pytest.mark.parametrize("distance", ["manhattan", "correlation"])
def test_best_names_known_people_by_distances_that_depend_on_the_axes(people, distance):
    fold, known, _ = without_strangers(people, 5)
    recipe = replace(PRESETS["best"], distance=distance)
    assert (
        np.mean(named(fold, recipe, people.images[known][::3]) == people.labels[known][::3]) > 0.7
    )


def test_strangers_from_the_added_persons_camera_stay_unknown(orl, yale):
    fold = Fold(orl.add(list(yale.images[:5]), {"person": "new"}).task())
    assert named(fold, "best", yale.images[5:6]) == ["new"]
    assert np.mean(named(fold, "best", yale.images[11:]) != "") <= 0.05


def test_the_threshold_ignores_test_photos_and_can_be_moved(people):
    train, test = make_splits(people, "first:5")[0]
    images = people.images.copy()
    images[test] = 255 - images[test]
    other = replace(people, images=images)
    a, b = (
        calibrate(Fold(task, train, test), PRESETS["pca"]).threshold for task in (people, other)
    )
    assert a == pytest.approx(b)
    fold = Fold(people, train, test)
    assert [recognise(fold, "pca", people.images[5], threshold=t).known for t in (1, 1e6)] == [
        False,
        True,
    ]


@pytest.mark.parametrize(
    ("gallery", "label", "split", "floor"),
    [
        ("orl", "person", "first:5", 0.99),
        ("yale", "person", "first:5", 0.99),
        ("lfw", "person", "first:5", 0.9),
        ("london", "gender", "people:5", 0.95),
        ("yale64", "expression", "first:10", 0.85),
        ("yale64", "lighting", "first:10", 0.95),
        ("yale64", "lighting", "leave-person-out", 0.98),
    ],
)
def test_best_keeps_its_accuracy(request, gallery, label, split, floor):
    assert evaluate(request.getfixturevalue(gallery).task(label), "best", split).accuracy >= floor
