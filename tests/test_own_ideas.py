"""The user's own rule, distance, features, classifier and split, in Python and as a plugin."""

import json
import subprocess
import sys

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest, f_classif
from sklearn.model_selection import GroupKFold, StratifiedKFold, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import SVC

from facecore import DeclinedError, FacecoreError, Fold, Recipe, compare, evaluate, recognise
from tests.helpers import with_counts


@pytest.fixture(scope="module")
def small(orl):
    return with_counts(orl, *[8] * 10).task()


def f_score(scores, labels):
    return f_classif(scores, labels)[0]


def chebyshev(a, b):
    return cdist(a, b, "chebyshev")


def row_means(images):
    return images.reshape(-1, 64, 64).mean(axis=2)


@pytest.mark.parametrize(
    ("recipe", "steps"),
    [
        (
            Recipe(selection=f_score, components=4),
            [PCA(39), SelectKBest(k=4), KNeighborsClassifier(1)],
        ),
        (Recipe(distance=chebyshev), [PCA(39), KNeighborsClassifier(1, metric="chebyshev")]),
        (
            Recipe(features=row_means, subspace="none"),
            [FunctionTransformer(row_means), KNeighborsClassifier(1)],
        ),
    ],
    ids=["rule", "distance", "features"],
)
def test_a_function_answers_as_a_hand_built_pipeline_does(small, recipe, steps):
    ours, theirs = compare(small, [recipe, make_pipeline(*steps)], "odd-even")
    assert ours.answers.tolist() == theirs.answers.tolist()
    assert 0.5 < ours.accuracy < 1
    assert recognise(Fold(small), recipe, small.images[9]).candidate == "p1"


@pytest.mark.parametrize(
    "classifier", [SVC(), NearestCentroid(), KNeighborsClassifier(4)], ids=repr
)
def test_a_classifier_and_a_splitter_give_what_scikit_learn_gives(small, classifier):
    splitter, rows = StratifiedKFold(2, shuffle=True, random_state=1), small.images.reshape(80, -1)
    result = evaluate(small, classifier, splitter)
    expected = cross_val_predict(classifier, rows.astype(float), small.labels, cv=splitter)
    assert result.classes[result.answers].tolist() == expected[result.tested].tolist()


def test_a_splitter_that_takes_groups_gets_the_people(orl):
    task = orl.task("glasses")
    result = evaluate(task, "pixels", GroupKFold(4))
    assert not np.any(task.people[result.tested] == task.people[result.nearest])


@pytest.mark.parametrize(
    ("split", "reason"),
    [
        (([0, 9], [9]), "in both"),
        (([0, 9], [80]), "0 to 79"),
        (([0, 9], []), "none for"),
        (5, "A split is"),
    ],
)
def test_a_pair_of_arrays_is_checked(small, split, reason):
    with pytest.raises(FacecoreError, match=reason):
        evaluate(small, "pca", split)


@pytest.mark.parametrize(
    ("recipe", "reason"),
    [
        (Recipe(selection=lambda scores, labels: scores), r"shape \(39,\), not \(40, 39\)"),
        (Recipe(selection=lambda scores, labels: scores[0] * np.nan), "NaN"),
        (
            Recipe(selection=lambda scores, labels: -scores.std(axis=0)),
            "Give a number of components",
        ),
        (Recipe(distance=lambda a, b: "near"), "not a str"),
        (Recipe(features=lambda images: images[1:, 0]), "shape"),
    ],
)
def test_a_wrong_answer_from_a_function_is_named(small, recipe, reason):
    with pytest.raises(DeclinedError, match=reason):
        evaluate(small, recipe, "odd-even")


def test_a_function_that_writes_to_its_input_harms_no_other_method(small):
    def vandal(scores, labels):
        scores[:] = 1
        return scores[0]

    after = compare(small, [Recipe(selection=vandal), "dpca"], "odd-even")[1]
    assert after.scores.tolist() == evaluate(small, "dpca", "odd-even").scores.tolist()


def command(tmp_path, plugin, *flags):
    """In a process of its own, because a plugin stays loaded."""
    (tmp_path / "mine.py").write_text(plugin)
    line = [sys.executable, "-m", "facecore", "evaluate", "--plugin", tmp_path / "mine.py", *flags]
    return subprocess.run(line, capture_output=True, text=True, check=False)


def test_a_plugin_reaches_joblib_workers(tmp_path, people):
    plugin = (
        "from scipy.spatial.distance import cdist\n"
        "DISTANCES = {'Largest gap': lambda a, b: cdist(a, b, 'chebyshev')}"
    )
    flags = "--method pca --distance largest-gap --split kfold:2 --jobs 2 --json"
    answer = json.loads(command(tmp_path, plugin, *flags.split()).stdout)
    assert answer["accuracy"] == evaluate(people, Recipe(distance=chebyshev), "kfold:2").accuracy


@pytest.mark.parametrize(
    ("plugin", "message"),
    [
        ("x = 1\nimport no_such_module", "mine.py failed on line 2: ModuleNotFoundError"),
        ("x = 1\n\ndef f(:", "mine.py failed on line 3: SyntaxError"),
        ("def f(s, y):\n    return 1 / 0\nRULES = {'Mine': f}", "mine.py failed on line 2: Zero"),
        ("RULES = {'D-P-C-A': len}", "already in use"),
        ("rules = {}", "must define a dictionary"),
    ],
)
def test_a_plugin_that_fails_gets_its_name_and_line(tmp_path, plugin, message):
    done = command(tmp_path, plugin, "--method", "mine")
    assert (done.returncode, message in done.stderr, "Traceback" in done.stderr) == (2, True, False)
