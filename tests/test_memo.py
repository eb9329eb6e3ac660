import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from facecore import memo
from facecore.memo import Memo


def test_thirty_threads_cause_one_computation():
    shared, calls, together = Memo(), [], threading.Barrier(30)

    def compute():
        calls.append(1)
        threading.Event().wait(0.05)
        return object()

    def visit(_):
        together.wait()
        return shared.get("fit", compute)

    with ThreadPoolExecutor(30) as pool:
        assert len(set(pool.map(visit, range(30)))) == len(calls) == 1


def test_one_budget_bounds_every_memo_and_the_least_recently_used_goes(monkeypatch):
    monkeypatch.setattr(memo, "BUDGET", 3_600_000)
    monkeypatch.setattr(memo._ledger, "room", 0)
    a, b, computed = Memo(), Memo(), []

    def ask(owner, key):
        return owner.get(key, lambda: computed.append(key) or np.zeros(10**6, np.uint8))

    for owner, key in [(a, 1), (b, 2), (b, 3), (a, 1), (b, 4), (a, 1), (b, 3), (b, 2)]:
        ask(owner, key)
    assert computed == [1, 2, 3, 4, 2]


def test_idle_results_go_early_only_if_they_are_cheap_and_room_is_getting_short(monkeypatch):
    monkeypatch.setattr(memo, "_ledger", memo._Ledger())
    owner, computed = Memo(), []

    def ask(key, megabytes=3, beside=None):
        owner.get(key, lambda: computed.append(key) or (np.zeros(megabytes * 10**6, "u1"), beside))

    def remade_after(idle, budget):
        monkeypatch.setattr(memo, "IDLE", idle)
        monkeypatch.setattr(memo, "BUDGET", budget)
        memo._ledger.trim(budget)
        computed.clear()
        for asked in [
            ("cheap",),
            ("tiny", 1),
            ("with a memo", 3, Memo()),
            ("slow",),
            ("large", 60),
        ]:
            monkeypatch.setattr(memo, "QUICK", 0 if asked == ("slow",) else 60)
            ask(*asked)
        return computed

    assert len(remade_after(idle=60, budget=10**8)) == 5
    assert remade_after(idle=60, budget=10**8) == []
    assert remade_after(idle=0, budget=10**9) == []
    assert remade_after(idle=0, budget=10**8) == ["cheap"]
