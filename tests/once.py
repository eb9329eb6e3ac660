"""Compute a pure function once for each input, across all the workers of one run."""

import pickle

import joblib
from filelock import FileLock


def once_a_run(function, folder, key=lambda *arguments, **keywords: (arguments, keywords)):
    folder.mkdir(exist_ok=True)

    def remembering(*arguments, **keywords):
        file = folder / f"{function.__name__}-{joblib.hash(key(*arguments, **keywords))}"
        with FileLock(file.with_suffix(".lock")):
            if not file.exists():
                file.write_bytes(pickle.dumps(function(*arguments, **keywords)))
        return pickle.loads(file.read_bytes())

    return remembering
