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
