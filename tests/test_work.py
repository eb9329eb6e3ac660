"""A visitor's work ends when nobody waits, and is refused if it cannot fit."""

import os
import re
import threading
import time

import psutil
import pytest

from facecore import PRESETS, DeclinedError, Fold, Recipe, compare, memory, recognise, work
from facecore.apart import apart
from facecore.lesson import Lesson
from facecore.memo import Memo
from facecore.training import costs
from tests.helpers import with_counts


def started(compute):
    job = work.Job(compute, "")
    job.start()
    return job


def as_a_visitor(compute):
    job = started(compute)
    while not job.wait(0.05):
        pass
    return job.outcome.result()


def endless(finish):
    while not finish.wait(0.01):
        work.report(1, 4)
    return "done"


def test_shared_work_lasts_while_anybody_waits_and_shows_them_its_progress(monkeypatch):
    monkeypatch.setattr(work, "PATIENCE", 1.0)
    memo, finish, begun = Memo(), threading.Event(), threading.Event()
    first = started(lambda: memo.get("fit", lambda: begun.set() or endless(finish)))
    begun.wait()
    second = started(lambda: memo.get("fit", lambda: "started again"))
    for _ in range(30):  # the first visitor has left
        assert not second.wait(0.05)
    assert (first.is_alive(), second.share) == (True, 0.25)
    assert isinstance(first.outcome.exception(20), work.Abandoned)  # and now the second has
    second.join()
    assert memo.get("fit", lambda: "started again") == "started again"


def test_an_abandoned_library_call_is_ended_with_its_process(monkeypatch):
    monkeypatch.setattr(work, "PATIENCE", 0.5)
    before = psutil.Process().children()
    assert isinstance(started(lambda: apart(time.sleep, 600)).outcome.exception(30), work.Abandoned)
    assert set(psutil.Process().children()) <= set(before)


def test_a_process_that_dies_costs_only_its_own_work():
    with pytest.raises(DeclinedError, match="lack of memory"):
        apart(os._exit, 9)
    with pytest.raises(ZeroDivisionError):
        apart(divmod, 1, 0)


def test_a_fit_apart_gives_the_same_model(orl, monkeypatch):
    task, sent = with_counts(orl, 5, 5, 5).task(), []
    here = Fold(task).space(Recipe(subspace="fisher"))
    monkeypatch.setattr(costs, "LONG", -1)
    monkeypatch.setattr(costs, "SLIGHT", 0)
    monkeypatch.setattr(costs, "apart", lambda *call: sent.append(call) or apart(*call))
    there = as_a_visitor(lambda: Fold(task).space(Recipe(subspace="fisher")))
    assert len(sent) == 1
    assert there.project(orl.images[:3]) == pytest.approx(here.project(orl.images[:3]))


def test_work_that_cannot_fit_is_refused_with_a_size_that_does(people, monkeypatch):
    monkeypatch.setattr(costs, "make_room", lambda size: min(size, 20_000_000))
    with pytest.raises(DeclinedError, match="400 faces of 4,096 numbers") as refusal:
        as_a_visitor(lambda: Fold(people).model("pca"))
    fitting = int(re.search(r"About (\d+) faces would fit", str(refusal.value))[1])
    train = Fold(people).train
    assert as_a_visitor(lambda: Fold(people, train[:fitting]).space(Recipe())).size == fitting - 1
    with pytest.raises(DeclinedError):
        as_a_visitor(lambda: Fold(people, train[: fitting + 1]).model("pca"))


def test_a_result_that_holds_a_refusal_is_made_again_and_a_whole_one_is_kept(orl, monkeypatch):
    task, memo, room = with_counts(orl, *[10] * 20).task(), Memo(), [0]
    monkeypatch.setattr(costs, "make_room", lambda size: min(size, room[0]))

    def table():
        return as_a_visitor(lambda: memo.get("table", lambda: compare(task, ["pca"], "first:8")))

    monkeypatch.setattr("facecore.memo.RETRY_AFTER", 10**6)
    assert isinstance(table()[0], DeclinedError)
    assert table() is table()
    memo = Memo()
    monkeypatch.setattr("facecore.memo.RETRY_AFTER", 0)
    assert "to spare" in str(table()[0])
    room[0] = memory.GB
    assert table()[0].accuracy > 0.9
    assert table() is table()


def test_a_model_is_counted_once_with_what_it_shares(people):
    fold = Fold(people)
    pca, dpca = (
        memory.blocks_in(memory.parts_of(fold.model(method))) for method in ("pca", "dpca")
    )
    eigenfaces = 399 * 4096 * 8
    assert eigenfaces < sum(pca.values()) < sum((pca | dpca).values()) < 1.4 * eigenfaces


@pytest.mark.parametrize("label", ["person", "glasses"])
def test_a_large_gallery_is_fitted_once_and_keeps_its_small_classes_whole(orl, monkeypatch, label):
    monkeypatch.setattr("facecore.lesson.MOST_FITTED_TWICE", 100)
    monkeypatch.setattr("facecore.experiments.splits.MOST_FITTED_TWICE", 100)
    monkeypatch.setattr("facecore.experiments.splits.FEW_SAMPLES", 20)
    task = orl.add(list(255 - orl.images[:3]), {"person": "new"}).task(label)
    lesson = Lesson(task)
    assert lesson.whole is lesson.held_out
    assert len(lesson.samples) == len(task) - len(lesson.whole.train) == 20
    assert "new" not in task.people[lesson.samples]


def test_best_judges_for_every_method_where_fitting_again_would_be_long(people, monkeypatch):
    probe = people.images[0][:, ::-1]
    assert recognise(Fold(people), "pca", probe).judge == PRESETS["pca"]
    monkeypatch.setattr("facecore.training.threshold.MOST_PHOTOS_REFITTED", 399)
    assert recognise(Fold(people), "pca", probe).judge == PRESETS["best"]
