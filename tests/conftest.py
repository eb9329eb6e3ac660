import gc
import os
from pathlib import Path

# Before NumPy loads. Each worker has about one core, and further threads would only spin.
if "PYTEST_XDIST_WORKER" in os.environ:
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")

import pytest
from hypothesis import settings

import facecore  # lazily: the process that hands out the tests needs no scikit-learn
from tests.once import once_a_run

LONGEST = ("browser", "test_sharing", "test_ladder", "test_imaging")
settings.register_profile("seeded", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share costly fixtures go to one worker, and long ones start first."""
    for item in items:
        group = "looking" if "look" in item.fixturenames else item.path.stem
        item.add_marker(pytest.mark.xdist_group(f"{item.path.parent.name}-{group}"))
    items.sort(key=lambda item: not any(word in item.nodeid for word in LONGEST))
    gc.freeze()  # the libraries are loaded, and each collection would walk them again


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("FACECORE_NO_SKIPS") and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(autouse=True)
def private_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("FACECORE_CACHE", str(tmp_path / "cache"))


@pytest.fixture(scope="session", autouse=True)
def no_work_twice(tmp_path_factory, worker_id):
    """Many tests reach these two with the same pixels. Each is computed by the first to ask."""
    from facecore.experiments import published
    from facecore.galleries import building, framing

    base = tmp_path_factory.getbasetemp()
    folder = (base if worker_id == "master" else base.parent) / "once"
    with pytest.MonkeyPatch.context() as patch:
        for module in (building, framing):
            patch.setattr(module, "find_faces", once_a_run(module.find_faces, folder))
        study = once_a_run(
            published.reproduce_cca, folder, key=lambda g, *_: (g.digest, g.title, g.credit)
        )
        patch.setattr(published, "reproduce_cca", study)
        yield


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
    return facecore.load_gallery("orl")


@pytest.fixture(scope="session")
def people(orl):
    return orl.task()


@pytest.fixture(scope="session")
def frames():
    from facecore.galleries.orl import orl_frames

    return orl_frames()[0]


@pytest.fixture(scope="session")
def yale64(data):
    return facecore.load_gallery(data / "Yale_64x64.mat")


@pytest.fixture(scope="session")
def yale(data):
    return facecore.load_gallery(data / "yale")


@pytest.fixture(scope="session")
def london(data):
    return facecore.load_gallery(data / "london")


@pytest.fixture(scope="session")
def lfw(data):
    return facecore.load_gallery(data / "lfw")
