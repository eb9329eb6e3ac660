from types import SimpleNamespace

import pytest

from facecore import FacecoreError, load_gallery
from facecore.cli import main
from facecore.galleries.downloads import SETS, download
from tests.helpers import class_folders, zipped
from tests.mirror import mirror


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("pooch.core.time", SimpleNamespace(sleep=lambda seconds: None))


@pytest.fixture(scope="module")
def site(data):
    info = (data / "london/london_info.csv").read_bytes().splitlines(keepends=True)
    return {
        "yalefaces.zip": zipped(
            {f"yalefaces/{p.name}": p.read_bytes() for p in (data / "yale").iterdir()}
        ),
        "Yale_64x64.mat": (data / "Yale_64x64.mat").read_bytes(),
        "myARgender.mat": (data / "myARgender.mat").read_bytes(),
        "data-raw/london_info.csv": b"".join(info[:5]),
        **{f"inst/{p.parent.name}/{p.name}": p.read_bytes() for p in data.glob("london/*/00*.jpg")},
    }


@pytest.mark.parametrize(
    ("name", "count"), [("yale", 165), ("yale64", 165), ("london", 8), ("ar", None)]
)
def test_a_download_shows_terms_and_then_works_offline(site, monkeypatch, capsys, name, count):
    with mirror(site) as address:
        monkeypatch.setenv("FACECORE_MIRROR", address)
        assert main(["download", name]) == 0
    assert SETS[name].credit.terms in capsys.readouterr().err
    assert list(download(name).parent.iterdir()) == [SETS[name].path]
    if count:
        assert len(load_gallery(name)) == count
    else:
        assert main(["reproduce", "svm"]) == 0


@pytest.mark.parametrize("name", SETS)
@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("missing", "404"),
        ("cut", "was cut"),
        ("wrong", "damaged|not the expected"),
        ("offline", "failed"),
    ],
)
def test_a_failed_download_leaves_nothing_and_says_where_to_go(monkeypatch, name, fault, cause):
    wanted = SETS[name]
    files = {} if fault == "missing" else {wanted.file: b"<html>Moved</html>" * 99}
    with mirror({}) as closed:
        pass
    with mirror(files, cut=[*files] * 3 if fault == "cut" else ()) as address:
        monkeypatch.setenv("FACECORE_MIRROR", closed if fault == "offline" else address)
        with pytest.raises(FacecoreError, match=cause) as failure:
            download(name)
    assert wanted.where in str(failure.value)
    assert not wanted.path.parent.exists()


def test_a_dropped_connection_is_tried_again(site, monkeypatch):
    with mirror(site, cut=["myARgender.mat"] * 2) as address:
        monkeypatch.setenv("FACECORE_MIRROR", address)
        assert download("ar").read_bytes() == site["myARgender.mat"]


@pytest.mark.parametrize("name", ["yale64", "ar"])
def test_the_command_that_a_failure_advises_works(data, monkeypatch, name):
    monkeypatch.chdir(data)
    assert main(SETS[name].command.split()) == 0


def test_a_valid_archive_of_other_faces_is_refused(frames, monkeypatch):
    with mirror({"yalefaces.zip": zipped(class_folders(frames))}) as address:
        monkeypatch.setenv("FACECORE_MIRROR", address)
        with pytest.raises(FacecoreError, match="not the expected"):
            download("yale")
