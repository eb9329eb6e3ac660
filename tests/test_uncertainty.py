"""Intervals and tests by person, checked by seeded simulation."""

import numpy as np
import pytest
from scipy.stats import binomtest

from facecore import evaluate
from facecore.experiments.uncertainty import chance_of_lead, interval_by_person, wilson

TRIALS = 600


def simulated(random, people, photos, accuracy, alike):
    """Each person has an accuracy of their own; `alike` is the correlation within a person."""
    spread = 1 / alike - 1
    own = random.beta(accuracy * spread, (1 - accuracy) * spread, people)
    return (random.random((people, photos)) < own[:, None]).ravel()


@pytest.mark.parametrize(("people", "photos"), [(5, 4), (15, 4), (40, 10), (200, 3)])
@pytest.mark.parametrize(
    ("accuracy", "alike"), [(0.5, 0.01), (0.73, 0.45), (0.95, 0.3), (0.9, 0.9)]
)
def test_intervals_cover_the_truth_19_times_in_20(people, photos, accuracy, alike):
    random, who = np.random.default_rng(0), np.repeat(np.arange(people), photos)
    draws = (simulated(random, people, photos, accuracy, alike) for _ in range(TRIALS))
    low, high = np.transpose([interval_by_person(correct, who) for correct in draws])
    covered = np.mean((low <= accuracy) & (accuracy <= high))
    assert 0.93 <= covered <= (0.985 if people >= 40 else 1)


def test_counting_photos_as_independent_would_not():
    random = np.random.default_rng(0)
    draws = (simulated(random, 40, 10, 0.73, 0.45) for _ in range(TRIALS))
    low, high = np.transpose([wilson(correct.mean(), 400) for correct in draws])
    assert np.mean((low <= 0.73) & (high >= 0.73)) < 0.7


@pytest.mark.parametrize(("people", "photos"), [(8, 5), (40, 10)])
def test_equal_methods_raise_a_false_alarm_at_most_once_in_20(people, photos):
    random, who = np.random.default_rng(0), np.repeat(np.arange(people), photos)

    def alarms(first, second):
        pairs = (
            [simulated(random, people, photos, a, 0.45) for a in (first, second)]
            for _ in range(TRIALS)
        )
        return np.mean([chance_of_lead(a.astype(float) - b, who) < 0.05 for a, b in pairs])

    assert alarms(0.73, 0.73) <= 0.06
    assert alarms(0.95, 0.3) > 0.7


def test_with_one_photo_a_person_they_are_wilson_and_mcnemar():
    correct, everyone = np.arange(20) < 13, np.arange(20)
    assert interval_by_person(correct, everyone) == pytest.approx(
        tuple(binomtest(13, 20).proportion_ci(method="wilson"))
    )
    leads = np.repeat([1.0, -1, 0], [9, 2, 9])
    assert chance_of_lead(leads, everyone) == pytest.approx(binomtest(9, 11).pvalue)


def test_repeating_the_same_tests_does_not_narrow_the_interval():
    correct, who = simulated(np.random.default_rng(0), 40, 5, 0.8, 0.3), np.arange(200) // 5
    repeated = interval_by_person(np.tile(correct, 20), np.tile(who, 20), photos=200)
    assert repeated == pytest.approx(interval_by_person(correct, who))


def test_orl_glasses_agrees_with_a_bootstrap_of_people(orl):
    result = evaluate(orl.task("glasses"), "pixels")
    by_person = np.bincount(result.task.groups[result.tested], result.correct) / 10
    resampled = np.random.default_rng(0).choice(by_person, (20_000, 40)).mean(axis=1)
    assert result.interval == pytest.approx(np.quantile(resampled, [0.025, 0.975]), abs=0.025)
    assert result.interval == pytest.approx((0.63, 0.83), abs=0.02)
