"""The ladder climbs by one idea a step, and ends at Best."""

from itertools import pairwise

import pytest

from facecore import PRESETS, DeclinedError, Fold, evaluate
from facecore.figures import ladder
from tests.helpers import with_counts


def test_each_step_changes_one_option_and_the_last_is_best():
    recipes = [step.recipe for step in ladder.STEPS.values()]
    assert (recipes[0], recipes[-1]) == (PRESETS["pca"], PRESETS["best"])
    for below, above in pairwise(recipes):
        changed = [o for o in above.options if getattr(above, o) != getattr(below, o)]
        assert len(changed) == 1, (below, above)


def test_it_names_the_photos_that_a_step_fixed_and_broke(orl):
    task = with_counts(orl, *[4] * 12).task()
    climbed = ladder.climb(task, "first:1")
    below, above = (evaluate(task, method, "first:1") for method in ("pca", "wdpca"))
    cosine = evaluate(task, PRESETS["wdpca"].tuned(distance="cosine"), "first:1")
    assert "It fixed" in climbed.changes("edges").notice
    for name, before, after in (("weights", below, above), ("cosine", above, cosine)):
        shown = {(t.caption[0], t.image.tobytes()) for t in climbed.changes(name).tiles}
        assert shown == {
            ("✓" if now else "✗", task.images[at].tobytes())
            for at, was, now in zip(after.tested, before.correct, after.correct, strict=True)
            if was != now
        }
    assert climbed.still().chart.data[0].x[-1] == evaluate(task, "best", "first:1").accuracy


def test_a_step_that_declines_is_passed_over(orl):
    results = ladder.climb(with_counts(orl, 2, 2).task()).results
    climbed = ladder.Ladder(results | {"whitening": DeclinedError("Too few.")})
    assert climbed.changes("whitening").notice == "This step declines. Too few."
    assert "declines" not in climbed.changes("patterns").notice
    assert b"Whitening  declines" in climbed.picture("svg")


@pytest.mark.parametrize("name", ladder.STEPS)
def test_every_step_has_pictures_even_from_a_few_photos(orl, name):
    assert ladder.idea(Fold(with_counts(orl, 2, 1).task()), name).tiles


def test_on_unposed_photos_it_runs_from_a_fifth_to_nine_tenths(lfw):
    results = ladder.climb(lfw.task(), "first:5").working
    accuracies = [round(100 * result.accuracy) for result in results.values()]
    assert accuracies[0] < 25
    assert accuracies[:6] == sorted(accuracies[:6])
    assert accuracies[-1] >= 87
