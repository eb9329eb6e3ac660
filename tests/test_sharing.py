"""Sharing fitted steps changes no answer: a fold equals the plain pipeline."""

import itertools
import pickle
import sys
from dataclasses import replace

import numpy as np
import pytest
from joblib import parallel_config

from facecore import DPCA, PRESETS, Fold, Recipe, build_pipeline, compare, evaluate, recognise
from facecore.catalogue import CHOICES
from facecore.experiments.splits import make_splits
from facecore.imaging import describe
from facecore.recipe import acting_options
from tests.helpers import with_counts

NUMBERS = {
    "cutoff": [0.5, 0.9],
    "components": [None, 1, 7],
    "skip": [1, 3],
    "ridge": [0.1, 1.0],
    "neighbours": [1, 3],
    "picked": [(), (), (), (5, 2, 9)],
}
VALUES = {option: list(table) for option, table in CHOICES.items()} | NUMBERS


def combinations(subspace):
    """Every rule, classifier and distance together, with the other options drawn from a seed."""
    random, base = np.random.default_rng(0), Recipe(subspace=subspace)
    crossed = [o for o in ("selection", "classifier", "distance") if o in base.options]
    recipes = []
    for chosen in itertools.product(*(VALUES[option] for option in crossed)):
        drawn = {option: values[random.integers(len(values))] for option, values in VALUES.items()}
        recipes.append(
            base.tuned(**drawn | dict(zip(crossed, chosen, strict=True), subspace=subspace))
        )
    # And every description, with the rest as it comes.
    described = itertools.product(VALUES["light"], VALUES["features"])
    return recipes + [base.tuned(light=light, features=features) for light, features in described]


@pytest.fixture(scope="module")
def small(orl):
    return with_counts(orl, *[6] * 4).task()


def flat(task, positions):
    return task.images[positions].reshape(len(positions), -1)


def plain(task, recipe, train, test):
    """Return the test photos' rows and class scores, fitted with no test photo and no sharing."""
    pipeline = build_pipeline(recipe, task.shape)
    if "probabilities" in pipeline[-1].get_params():
        pipeline[-1].set_params(probabilities=False)  # slow, and no part of an answer
    pipeline.fit(flat(task, train), task.labels[train])
    rows, classifier = pipeline[:-1].transform(flat(task, test)), pipeline[-1]
    distances = [classifier.distances(rows)] if hasattr(classifier, "distances") else []
    return rows, classifier.class_scores(rows, *distances)


@pytest.mark.parametrize("subspace", CHOICES["subspace"])
def test_a_fold_equals_the_plain_pipeline_on_one_split_and_on_many(small, subspace, monkeypatch):
    def noted(*arguments, **keywords):
        fold = Fold(*arguments, **keywords)
        folds.setdefault(keywords["scores_only"], fold)
        return fold

    folds = {}  # the first that is fitted in full, and the first by the shortcut
    monkeypatch.setattr(sys.modules[compare.__module__], "Fold", noted)
    recipes, (train, test) = combinations(subspace), make_splits(small, "kfold:2")[0]
    one, many = compare(small, recipes, (train, test)), compare(small, recipes, "kfold:2")
    for recipe, on_one, on_many in zip(recipes, one, many, strict=True):
        rows, expected = plain(small, recipe, train, test)
        for fold, scores in (
            (folds[False], on_one.scores),
            (folds[True], on_many.scores[: len(test)]),
        ):
            assert np.allclose(fold.space(recipe).test, rows, 0, 1e-4 * np.abs(rows).max()), recipe
            assert scores.argmax(axis=1).tolist() == expected.argmax(axis=1).tolist(), recipe
            # An SVM's intercept can have a range of equal values, among which rounding picks.
            if not recipe.classifier.startswith("svm"):
                assert np.allclose(scores, expected, 1e-4, 1e-4), recipe


def test_the_combinations_use_every_value_of_every_option():
    recipes = [recipe for subspace in CHOICES["subspace"] for recipe in combinations(subspace)]
    for option, values in VALUES.items():
        assert {getattr(r, option) for r in recipes if option in r.options} == set(values)


@pytest.mark.parametrize(
    ("option", "name"),
    [(o, name) for o, table in CHOICES.items() for name in table if o != "second"],
)
def test_every_part_recognises(orl, option, name):
    assert option in acting_options({})
    task = with_counts(orl, *[8] * 8).task()
    assert evaluate(task, Recipe(**{option: name}), "odd-even").accuracy >= 0.5  # chance is 0.125


def test_a_model_does_not_depend_on_how_many_test_photos_there_are(small, monkeypatch):
    monkeypatch.setattr(describe, "MOST_PHOTOS_COPIED", 14)
    train, test = make_splits(small, "odd-even")[0]
    few = np.concatenate([train, test[:1]])
    fields = ("images", "labels", "names", "people", "found", "outsiders")
    shorter = replace(small, **{name: getattr(small, name)[few] for name in fields})
    for recipe in PRESETS.values():
        a = evaluate(small, recipe, (train, test)).scores[0]
        b = evaluate(shorter, recipe, (np.arange(12), [12])).scores[0]
        assert a == pytest.approx(b, rel=1e-4, abs=1e-4), recipe


def test_the_app_runs_the_dpca_class_that_the_manual_shows(small):
    pipeline = Fold(small).model("dpca").pipeline
    alone = DPCA().fit(flat(small, range(24)), small.labels)
    assert type(pipeline["selection"]) is DPCA
    assert pipeline["selection"].selected_.tolist() == alone.selected_.tolist()
    assert pipeline.predict(flat(small, range(24))).tolist() == small.labels.tolist()


@pytest.mark.parametrize("method", PRESETS)
def test_tasks_folds_models_and_results_pickle(small, orl, method):
    fold, result = Fold(small), evaluate(small, method, "kfold:2")
    model, verdict = fold.model(method), recognise(fold, method, orl.images[9])
    fold_again, model_again, result_again = pickle.loads(pickle.dumps((fold, model, result)))
    assert model_again.project(orl.images[9:10])[0] == pytest.approx(verdict.scores)
    assert recognise(fold_again, method, orl.images[9]).limit == pytest.approx(verdict.limit)
    assert (result_again.accuracy, result_again.interval) == (result.accuracy, result.interval)


@pytest.mark.parametrize("backend", ["loky", "threading"])
def test_any_joblib_back_end_gives_the_same_results(small, backend):
    methods = ["dpca", "lda", Recipe(distance=lambda a, b: np.abs(a[:, None] - b).max(axis=2))]
    with parallel_config(backend):
        shared = compare(small, methods, "kfold:3", n_jobs=2)
    for ours, alone in zip(shared, compare(small, methods, "kfold:3"), strict=True):
        assert ours.scores == pytest.approx(alone.scores)
