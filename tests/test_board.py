"""The numbers behind the board, the maps and the comparison of rules."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.decomposition import PCA
from sklearn.feature_selection import f_classif
from sklearn.model_selection import LeaveOneGroupOut, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from facecore import DPCA, FacecoreError, Fold, Recipe, evaluate
from facecore.experiments.picking import python_line, training_score, unseen_score
from facecore.figures import board, component, maps, pixel_maps, rankings
from facecore.figures.orders import between_shares, ranked, rule_titles
from facecore.lesson import Lesson
from facecore.ui import picks
from facecore.words import ordinal
from tests.helpers import with_counts

PICK = Recipe(picked=(2, 5, 9))


@pytest.fixture(scope="module")
def glasses(orl):
    return Lesson(orl.task("glasses")).held_out


def rows_of(fold):
    return fold.task.images[fold.train].reshape(len(fold.train), -1)


def reference_pca(fold, count=9):
    return PCA(count, svd_solver="full").fit(rows_of(fold))


def test_weighted_dpca_on_orl(people):
    assert evaluate(people, "wdpca", "first:5").accuracy == 0.915


def test_weighted_dpca_on_yale_expression(yale64):
    result = evaluate(yale64.task("expression"), "wdpca", "leave-person-out")
    assert round(100 * result.accuracy, 1) == 66.7


@given(st.integers(0, 10**6), st.sampled_from([(3, 9), (4, 4, 4), (2, 2, 2, 2, 2)]))
def test_the_weight_is_proportional_to_the_share_between_classes(seed, sizes):
    labels = np.repeat(np.arange(len(sizes)), sizes)
    rows = np.random.default_rng(seed).normal(size=(len(labels), 30))
    f = f_classif(PCA(len(rows) - 1).fit_transform(rows), labels)[0]
    share = f / (f + (len(rows) - len(sizes)) / (len(sizes) - 1))  # eta squared, from ANOVA's F
    weights = DPCA().fit(rows, labels).weights_
    assert weights / weights.sum() == pytest.approx(share / share.sum(), abs=1e-9)


def test_the_figure_claims_proportion_only_where_it_holds(orl, glasses):
    def says(*counts):
        return rankings.weight_against_separation(Fold(with_counts(orl, *counts).task())).notice

    f = f_classif(reference_pca(glasses).transform(rows_of(glasses)), glasses.labels)[0]
    assert between_shares(glasses)[:9] == pytest.approx(f / (f + len(glasses.train) - 2))
    assert "lies on one line" in rankings.weight_against_separation(glasses).notice
    assert "classes differ in size" in says(8, 3, 2)
    assert "every weight is equal" in says(1, 1, 1)


def test_the_live_score_leaves_each_person_out_of_the_training_photos(glasses):
    scores = reference_pca(glasses).transform(rows_of(glasses))[:, [1, 4, 8]]
    people = glasses.task.people[glasses.train]
    reference = cross_val_score(
        KNeighborsClassifier(1), scores, glasses.labels, groups=people, cv=LeaveOneGroupOut()
    )
    assert training_score(glasses, glasses.model(PICK)).accuracy == pytest.approx(reference.mean())


def test_the_live_score_never_sees_the_unseen_photos(glasses):
    blind = Fold(glasses.task, glasses.train)
    assert training_score(blind, blind.model(PICK)) == training_score(glasses, glasses.model(PICK))
    assert unseen_score(blind, blind.model(PICK)) is None


def test_a_photo_with_no_classmate_is_not_asked(orl):
    some, none = (Fold(with_counts(orl, *counts).task()) for counts in ((3, 2, 1), (1, 1, 1)))
    assert training_score(some, some.model("pca")).photos == 5
    assert training_score(none, none.model("pca")) is None


@pytest.mark.parametrize("recipe", [PICK, Recipe(features="hog", selection="dpca", components=4)])
def test_the_line_of_python_prints_the_unseen_score(glasses, recipe, capsys):
    exec(python_line("orl", "glasses", recipe), {})
    assert float(capsys.readouterr().out) == unseen_score(glasses, glasses.model(recipe)).accuracy


def test_the_sentence_names_what_moved(glasses):
    order = DPCA().fit(rows_of(glasses), glasses.labels).ranking_ + 1
    assert order[:5].tolist() == [5, 6, 9, 11, 13]
    assert order.tolist().index(1) == 60
    notice = board.what_moved(glasses).notice
    assert "promotes No. 6, No. 9, No. 11 and No. 13 into the first 5" in notice
    assert "drops No. 1 to 61st" in notice
    assert "same order" in board.what_moved(glasses, ("all", "energy")).notice


def test_a_pixel_weighs_what_a_change_in_it_adds_to_the_distance(glasses):
    for recipe in (PICK, Recipe(selection="wdpca", components=5)):
        faces = np.full((2, 64, 64), 100, np.uint8)
        faces[1, 20, 31] += 1
        before, after = glasses.model(recipe).project(faces)
        weight = pixel_maps.pixel_weights(glasses, recipe)[20 * 64 + 31]
        assert weight == pytest.approx(np.sum((after - before) ** 2))


def test_a_close_up_shows_the_faces_at_the_two_ends(glasses):
    scores = reference_pca(glasses).transform(rows_of(glasses))[:, 4]
    ends = {rows_of(glasses)[at].tobytes() for at in (scores.argmin(), scores.argmax())}
    tiles = component.faces(glasses, 4).tiles
    assert {tiles[4].image.tobytes(), tiles[7].image.tobytes()} == ends


def test_three_components_by_weight_beat_three_by_eigenvalue_on_orl(people):
    exhibit = rankings.accuracy_against_k(people)
    assert "SVM weight leads Eigenvalue by 51.0% to 39.0%" in exhibit.notice
    assert "With 199 components they tie at 85.5%" in exhibit.notice
    assert exhibit.chart.layout.xaxis.type == "log"
    band, three = exhibit.chart.data[3], evaluate(people, Recipe(selection="dpca", components=3))
    assert (band.y[2], band.y[-3]) == three.interval


@pytest.mark.parametrize("features", ["pixels", "hog"])
@pytest.mark.parametrize("counts", [(1, 1), (2, 1, 1), (4, 4)])
def test_every_figure_works_on_a_few_photos(orl, counts, features):
    fold = Fold(with_counts(orl, *counts).task())
    image = fold.task.images[0]
    exhibits = [
        board.board(fold, features=features),
        board.outcome(fold, fold.model(Recipe(features=features, picked=(1,))), image),
        component.faces(fold, 0, features=features),
        component.class_scores(fold, 0, features),
        pixel_maps.pixel_maps(fold, features=features),
        rankings.weight_against_separation(fold, features),
        maps.face_map(fold, image, features=features).still(),
    ]
    assert not [e.title for e in exhibits if e.is_blank or "nan" in e.notice.split()]
    assert ("no favourite" in exhibits[0].notice) == (max(counts) == 1)


def test_any_rule_orders_a_row(glasses):
    def smallest_first(scores, labels):
        return -scores.var(axis=0)

    assert ranked(glasses, smallest_first).ranking_[0] == len(glasses.train) - 2
    assert len(pixel_maps.pixel_maps(glasses, ("all", smallest_first)).tiles) == 7
    for rule, title in rule_titles().items():
        assert board.what_moved(glasses, ("all", rule)).title == f"Eigenvalue against {title}"


def test_the_map_can_be_saved(glasses):
    assert b"by SVM weight" in maps.face_map(glasses).picture("svg")


@given(st.sets(st.integers(1, 40), min_size=1))
def test_a_pick_survives_its_link(numbers):
    pick = Recipe(picked=tuple(sorted(numbers)))
    assert picks.parse(picks.spelled(pick)) == pick


def test_a_pick_as_people_type_it():
    for text in ("5,8,9,10", " 10, 9 ;8 5 5", "5_8-10", "5, 8 – 10,"):
        assert picks.parse(text) == Recipe(picked=(5, 8, 9, 10))
    assert picks.parse("SVM weight:3") == Recipe(selection="dpca", components=3)
    assert picks.parse("") is picks.parse("None") is None
    for text in ("0", "9-3", "1e400", "1-99999", "five", "dpca:0", "what:3", "2.5", "-3"):
        with pytest.raises(ValueError, match=r"takes|choices"):
            picks.parse(text)


def test_one_photo_a_person_leaves_nothing_to_measure(orl):
    with pytest.raises(FacecoreError, match="none for testing"):
        rankings.accuracy_against_k(with_counts(orl, 1, 1).task())


def test_ordinals():
    assert (
        " ".join(map(ordinal, (1, 2, 3, 4, 11, 12, 21, 113)))
        == "1st 2nd 3rd 4th 11th 12th 21st 113th"
    )


def test_the_manuals_notebook_example_runs(tmp_path, monkeypatch, capsys):
    manual = (Path(__file__).parents[1] / "docs/rankings.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    exec(manual.split("```python")[1].split("```")[0], {})
    assert "promotes" in capsys.readouterr().out
    assert (tmp_path / "board.svg").read_text("utf-8").count("<image") == 20
