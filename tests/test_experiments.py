import csv
import io
from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import confusion_matrix, det_curve, roc_auc_score, top_k_accuracy_score

from facecore import PRESETS, FacecoreError, Recipe, compare, evaluate, save_gallery
from facecore.errors import DeclinedError
from facecore.experiments import export, published
from facecore.experiments.curves import accuracy_by_components, accuracy_by_photos
from facecore.experiments.scores import paired_test
from facecore.experiments.splits import default_split, make_splits
from facecore.figures.charts import lines
from facecore.figures.results import summary
from tests.helpers import with_counts, written


@pytest.mark.parametrize(
    ("split", "count", "tests"),
    [
        ("first:7", 1, 120),
        ("odd-even", 1, 200),
        ("random:5", 20, 200),
        ("kfold:5", 5, 80),
        ("leave-one-out", 400, 1),
    ],
)
def test_splits_divide_the_photos(people, split, count, tests):
    splits = make_splits(people, split)
    assert len({tuple(test) for _, test in splits}) == count
    for (train, test), (_, again) in zip(splits, make_splits(people, split), strict=True):
        assert sorted([*train, *test]) == list(range(400))
        assert len(test) == tests
        assert test.tolist() == again.tolist()
        assert len(set(np.unique(people.labels[test], return_counts=True)[1])) == 1


def test_first_and_odd_follow_natural_order(people):
    assert people.names[make_splits(people, "first:2")[0][0]][:3].tolist() == [
        "s1/1.pgm",
        "s1/2.pgm",
        "s2/1.pgm",
    ]
    assert people.names[make_splits(people, "odd-even")[0][0]][:2].tolist() == [
        "s1/1.pgm",
        "s1/3.pgm",
    ]


@pytest.mark.parametrize(("split", "count"), [(None, 5), ("people:3", 3), ("leave-person-out", 40)])
def test_other_labels_are_tested_on_unseen_people(orl, split, count):
    task = orl.task("glasses")
    splits = make_splits(task, split or default_split(task))
    assert len(splits) == count
    assert sorted(np.concatenate([test for _, test in splits])) == list(range(400))
    assert all(set(task.people[train]).isdisjoint(task.people[test]) for train, test in splits)


@pytest.mark.parametrize(
    "split", ["first:0", "first:10", "kfold:1", "kfold:999", "people:5", "half"]
)
def test_impossible_splits_are_refused(people, split):
    with pytest.raises(FacecoreError):
        make_splits(people, split)


@pytest.mark.parametrize("split", ["first:5", "odd-even", "random:5", "kfold:3", "leave-one-out"])
def test_a_repeated_photo_is_never_on_both_sides(yale, split):
    task = yale.task()
    assert len(set(task.twins)) == 165 - 9
    for train, test in make_splits(task, split):
        assert not {i.tobytes() for i in task.images[train]} & {
            i.tobytes() for i in task.images[test]
        }


def test_a_photo_with_no_face_counts_as_wrong(orl):
    gallery = with_counts(orl, 10, 10)
    photos = tuple(replace(p, found=at != 9) for at, p in enumerate(gallery.photos))
    result = evaluate(replace(gallery, photos=photos).task(), "best", "first:5")
    assert (result.n_test, result.accuracy, result.cmc()[-1]) == (10, 0.9, 0.9)


def test_scores_agree_with_scikit_learn(people):
    a, b = compare(people, ["pca", "lda"], "first:3")
    assert a.confusion().tolist() == confusion_matrix(a.truth, a.answers).tolist()
    assert a.cmc()[2] == pytest.approx(top_k_accuracy_score(a.truth, a.scores, k=3))
    wins, losses, chance = paired_test(b, a)
    assert (wins, losses) == (np.sum(b.correct & ~a.correct), np.sum(a.correct & ~b.correct))
    leads = np.bincount(people.groups[a.tested], b.correct.astype(int) - a.correct)
    flipped = np.random.default_rng(0).choice([-1, 1], (200_000, len(leads))) @ leads
    assert chance == pytest.approx(np.mean(np.abs(flipped) >= abs(leads.sum())), abs=0.003)
    genuine = (a.truth[:, None] == np.arange(40)).ravel()
    assert a.auc == pytest.approx(roc_auc_score(genuine, a.scores.ravel()))
    false_accepts, false_rejects, _ = det_curve(genuine, a.scores.ravel())
    assert a.eer == pytest.approx(np.maximum(false_accepts, false_rejects).min(), abs=0.004)
    assert paired_test(a, a) == (0, 0, 1)


def test_one_method_declining_leaves_the_others(people):
    lda, pca = compare(people, ["lda", "pca"], "first:1")
    assert isinstance(lda, DeclinedError)
    assert pca.n_test == 360


def test_curves_agree_with_single_runs(people):
    curve = accuracy_by_components(people, PRESETS["dpca"], "first:5")
    assert curve[2] == evaluate(people, Recipe(selection="dpca", components=2), "first:5").accuracy
    assert curve[199] == evaluate(people, "pca", "first:5").accuracy
    pca, lda = accuracy_by_photos(people, [PRESETS["pca"], PRESETS["lda"]])
    assert pca[1] < pca[3] < pca[9]
    assert set(pca) - set(lda) == {1}


def test_texture_with_an_svm_does_as_well_on_many_splits_as_on_one(people):
    recipe = Recipe(features="texture", subspace="whiten", classifier="svm-rbf")
    assert evaluate(people, recipe, "kfold:2").accuracy > 0.95


def test_the_headline_names_the_highest_cell_with_its_own_distance(people):
    cells = {
        ("Full PCA", "euclidean"): "pca",
        ("Best", "cosine"): "best",
        ("DPCA", "euclidean"): "dpca",
    }
    results = dict(zip(cells, compare(people, list(cells.values()), "first:2"), strict=True))
    best = results["Best", "cosine"].accuracy
    assert summary(results) == (
        f"Best at Cosine distance is highest, with {best:.1%} of 320 tests. "
        "It is ahead of 2 of the other 2 beyond chance."
    )


def test_a_curve_exports_its_points_and_their_source():
    chart = lines({"a<b": ([1, 2], [0.5, 0.75])}, "Components (log scale)", "Accuracy")
    assert export.curve_rows(chart, {"Seed": 0}) == [
        {"Curve": "a<b", "Components": 1, "Accuracy": 0.5, "Seed": 0},
        {"Curve": "a<b", "Components": 2, "Accuracy": 0.75, "Seed": 0},
    ]


def test_names_stay_text_in_exports():
    rows = [{"name": name, "gain": -1.5} for name in ("=1+1", "@x", "_ann_ & 5%", "a,b")]
    cells = list(csv.reader(io.StringIO(export.to_csv(rows).decode("utf-8-sig"))))
    assert cells[1:] == [
        ["'=1+1", "-1.5"],
        ["'@x", "-1.5"],
        ["_ann_ & 5%", "-1.5"],
        ["a,b", "-1.5"],
    ]
    assert r"\_ann\_ \& 5\% & -1.5 \\" in export.to_latex(rows)


@pytest.mark.parametrize("shows", export.SHOWS)
def test_the_printed_python_reproduces_the_result(orl, tmp_path, shows):
    gallery, path = with_counts(orl, 6, 6, 6, 6), tmp_path / "it's.faces"
    save_gallery(gallery, path)
    task, recipe = gallery.task(), Recipe(selection="dpca", cutoff=0.4, distance="manhattan")
    result, printed = evaluate(task, recipe, "kfold:2"), []
    script = export.to_python(str(path), "person", [recipe], "kfold:2", shows)
    exec(script, {"print": lambda *values: printed.append(values)})
    expected = {
        "accuracy": result.accuracy,
        "mistakes": result.confusion(),
        "ranks": result.cmc(),
        "curves": accuracy_by_components(task, recipe, "kfold:2"),
    }
    np.testing.assert_equal(printed[0][:2], (recipe, expected[shows]))


def test_the_printed_python_reproduces_a_study(data, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(
        written(
            tmp_path, {n: (data / n).read_bytes() for n in ("myARgender.mat", "Yale_64x64.mat")}
        )
    )
    for study, expected in (
        ("dpca", "'published': 65, 'ours': 65.0"),
        ("svm", "'ours': 92.86"),
        ("cca", "'Ridge CCA'"),
    ):
        exec(published.script(study), {})
        assert expected in capsys.readouterr().out
