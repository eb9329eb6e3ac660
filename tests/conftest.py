import os
from pathlib import Path

# Before NumPy loads. Each worker has about one core, and further threads would only spin.
if "PYTEST_XDIST_WORKER" in os.environ:
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")

import pytest
from filelock import FileLock
from hypothesis import settings

from facecore import load_gallery, save_gallery
from facecore.galleries.orl import orl_frames

settings.register_profile("seeded", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("FACECORE_NO_SKIPS") and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(autouse=True)
def private_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("FACECORE_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def framing_unjudged(monkeypatch):
    """Looking for a set's typical face is most of a small import, and no label depends on it."""
    monkeypatch.setattr("facecore.galleries.building.typical_face", lambda *_: None)


@pytest.fixture(scope="session")
def data():
    folder = os.environ.get("FACECORE_TEST_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("needs the research data: set FACECORE_TEST_DATA")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def orl():
    return load_gallery("orl")


@pytest.fixture(scope="session")
def people(orl):
    return orl.task()


@pytest.fixture(scope="session")
def frames():
    return orl_frames()[0]


@pytest.fixture(scope="session")
def yale64(data):
    return load_gallery(data / "Yale_64x64.mat")


@pytest.fixture(scope="session")
def imported_once(data, tmp_path_factory, worker_id):
    """Finding a set's faces is slow, so one worker leaves its gallery for the other."""
    base = tmp_path_factory.getbasetemp()

    def imported_once(name):
        file = (base if worker_id == "master" else base.parent) / f"{name}.faces"
        with FileLock(file.with_suffix(".lock")):
            if not file.exists():
                save_gallery(load_gallery(data / name), file)
        return load_gallery(file)

    return imported_once


@pytest.fixture(scope="session")
def yale(imported_once):
    return imported_once("yale")


@pytest.fixture(scope="session")
def london(imported_once):
    return imported_once("london")


@pytest.fixture(scope="session")
def lfw(imported_once):
    return imported_once("lfw")
