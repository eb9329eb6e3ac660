"""Every answer in docs/lesson.md, worked out from the bundled faces."""

import re
from pathlib import Path

import numpy as np
import pytest

from facecore import DPCA, PRESETS, Recipe, compare, paired_test
from facecore.experiments.picking import training_score, unseen_score
from facecore.figures import ladder
from facecore.figures.worked import TINY_IMAGES, worked_pca
from facecore.lesson import Lesson

LESSON = (Path(__file__).parents[1] / "docs/lesson.md").read_text("utf-8")
ANSWERS = [" ".join(a.split()) for a in re.split(r"\n\d\. ", LESSON.split("## Answers")[1])]


@pytest.fixture(scope="module")
def glasses(orl):
    return Lesson(orl.task("glasses")).held_out


def test_1_the_number_of_components(people):
    fold = Lesson(people).held_out
    assert f"trains on {len(fold.train)} faces" in ANSWERS[1]
    assert f"at most {fold.space(PRESETS['pca']).size} directions" in ANSWERS[1]


def test_2_the_worked_example():
    worked = worked_pca(np.array(TINY_IMAGES, float))
    assert "are {:,.0f}, {:,.0f} and {:,.0f}.".format(*worked.eigenvalues) in ANSWERS[2]
    assert f"first two hold {worked.shares[:2].sum():.2%}" in ANSWERS[2]


def test_3_the_first_component_is_brightness(glasses):
    rows = glasses.task.images[glasses.train].reshape(len(glasses.train), -1)
    dpca = DPCA(picked=(1,)).fit(rows, glasses.labels)
    order, share = (dpca.ranking_ + 1).tolist(), dpca.variances_[0] / dpca.variances_.sum()
    assert f"No. {order[0]} is first, and No. 1 is {order.index(1) + 1}st" in ANSWERS[3]
    assert f"holds {share:.1%}" in ANSWERS[3]
    assert abs(np.corrcoef(dpca.transform(rows)[:, 0], rows.mean(axis=1))[0, 1]) > 0.9


def test_4_the_two_scores(glasses):
    model = glasses.model(Recipe(selection="dpca", components=3))
    live, unseen = training_score(glasses, model), unseen_score(glasses, model)
    assert f"{unseen.accuracy:.1%}, against {live.accuracy:.1%}" in ANSWERS[4]
    assert f"scores {np.mean(glasses.task.labels[glasses.test] == 'no glasses'):.0%}" in ANSWERS[4]
    assert f"only {len(set(glasses.task.people[glasses.test]))} unseen people" in ANSWERS[4]
    assert "from {:.0%} to {:.0%}".format(*unseen.interval) in ANSWERS[4]


@pytest.mark.parametrize("label", ["person", "glasses"])
def test_5_three_components(orl, label):
    dpca, pca = compare(
        orl.task(label), [Recipe(selection=s, components=3) for s in ("dpca", "all")]
    )
    chance = "is more than" if paired_test(dpca, pca)[2] < 0.05 else "may be"
    assert f"{dpca.accuracy:.1%} to {pca.accuracy:.1%}, which {chance} chance" in ANSWERS[5]


def test_6_the_ladder(people):
    heights = {name: r.accuracy for name, r in ladder.climb(people, "first:1").working.items()}
    assert list(heights)[np.diff(list(heights.values())).argmax() + 1] == "edges"
    assert f"Edges, from {heights['cosine']:.1%} to {heights['edges']:.1%}" in ANSWERS[6]
    assert heights["whitening"] <= heights["texture"]


def test_7_only_euclidean_distance_ignores_the_axes(people):
    for distance, ties in (("euclidean", True), ("manhattan", False)):
        raw, pca = compare(people, [PRESETS[m].tuned(distance=distance) for m in ("pixels", "pca")])
        assert (raw.accuracy == pca.accuracy) == ties
