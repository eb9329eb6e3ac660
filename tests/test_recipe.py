"""Every option either takes effect or is refused with the reason."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.model_selection import cross_val_score

from facecore import PRESETS, Describe, FacecoreError, Recipe, Recogniser, build_pipeline
from facecore.catalogue import CHOICES
from facecore.cli import main
from facecore.recipe import DEFAULTS

OTHER_VALUES = {
    "light": "retina",
    "features": "lbp",
    "selection": "stretch",
    "cutoff": 0.5,
    "skip": 1,
    "components": 7,
    "second": "gabor",
    "ridge": 0.5,
    "classifier": "svm-poly",
    "neighbours": 3,
    "picked": (2, 4),
}
BASES = [
    Recipe(**{option: name})
    for option in ("subspace", "selection", "classifier")
    for name in CHOICES[option]
]


def test_an_option_changes_the_pipeline_or_is_refused():
    assert set(OTHER_VALUES) == set(DEFAULTS) - {"subspace", "distance"}
    for base in BASES:
        for option in OTHER_VALUES.keys() - base.changes.keys():
            try:
                changed = replace(base, **{option: OTHER_VALUES[option]})
            except FacecoreError as error:
                assert f"{option} has no effect with" in str(error)
            else:
                assert repr(build_pipeline(changed)) != repr(build_pipeline(base)), changed


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"subspace": "fisher", "selection": "dpca"}, "with the subspace 'fisher'"),
        ({"cutoff": 0.5}, "with the selection 'all'"),
        ({"selection": "dpca", "cutoff": 0.5, "components": 3}, "number of components is fixed"),
        ({"picked": [1], "components": 3}, "picked by hand"),
        ({"classifier": "svm-rbf", "neighbours": 3}, "with the classifier 'svm-rbf'"),
        ({"components": -3}, "whole number from 1"),
        ({"picked": [0]}, "from 1"),
        ({"light": len}, "is one of none"),
    ],
)
def test_the_reason_is_given(options, reason):
    with pytest.raises(FacecoreError, match=reason):
        Recipe(**options)


@pytest.mark.parametrize(
    "flags",
    [
        "--method dct --components 5",
        "--components 5",
        "--method pca --cutoff 0.9",
        "--method lda --selection dpca",
    ],
)
def test_the_command_refuses_a_flag_that_would_do_nothing(flags, capsys):
    assert main(["evaluate", *flags.split()]) == 2
    assert "has no effect" in capsys.readouterr().err


def test_tuning_applies_only_what_acts():
    assert PRESETS["lda"].tuned(cutoff=0.5, distance="cosine") == Recipe(
        subspace="fisher", distance="cosine"
    )
    assert Recipe(selection="dpca", cutoff=0.5).tuned(components=3).changes == {
        "selection": "dpca",
        "components": 3,
    }


@pytest.mark.parametrize("method", ["best", "pca"])
def test_images_in_any_range_give_the_same_accuracy(people, method):
    rows, labels = people.images[:80].reshape(80, -1), people.labels[:80]
    forms = (rows, rows / 255, (rows / 255).astype(np.float32), rows / 127.5 - 1, rows * 257.0)
    scores = [cross_val_score(Recogniser(method), form, labels, cv=2).mean() for form in forms]
    assert scores == pytest.approx([scores[0]] * 5, abs=0.013)
    assert scores[0] > 0.85


def test_describe_gives_one_row_an_image_or_asks_for_the_shape(people, frames):
    rows = people.images[:6].reshape(6, -1)
    assert Describe().fit_transform(rows / 255).tolist() == rows.tolist()
    for wrong in (rows.reshape(3, -1), frames[:6].reshape(6, -1)):
        with pytest.raises(FacecoreError, match="Give shape"):
            Describe(features="hog").fit(wrong)
    by_shape = Describe(features="hog", shape=(112, 92)).fit_transform(frames[:6].reshape(6, -1))
    assert by_shape.tolist() == Describe(features="hog").fit_transform(frames[:6]).tolist()
    assert len(by_shape) == 6
