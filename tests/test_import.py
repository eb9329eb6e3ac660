import io
import os
import subprocess
import sys
import zipfile

import numpy as np
import pytest

from facecore import FacecoreError, evaluate, load_gallery
from facecore.galleries.load import load_with_report
from facecore.galleries.sources import from_uploads
from tests.helpers import class_folders, encode, imported, scene, written, zipped


def labels_of(gallery):
    return [(photo.name, dict(photo.labels)) for photo in gallery.photos]


def test_folder_zip_and_uploads_agree_in_natural_order(frames, tmp_path):
    files = class_folders(frames, ("Zoë", "写真"), photos=10)
    decomposed = {name.replace("ë", "e\u0308"): content for name, content in files.items()}
    written(
        tmp_path,
        {
            "wrapped.zip": zipped({f"set/{n}": c for n, c in decomposed.items()}),
            "bare.zip": zipped(files),
        },
    )
    sources = (written(tmp_path / "folder", files), tmp_path / "wrapped.zip", tmp_path / "bare.zip")
    galleries = [*map(load_gallery, sources), imported(dict(reversed(files.items())))[0]]
    assert [photo.name for photo in galleries[0].photos] == list(files)
    assert len({gallery.digest for gallery in galleries}) == 1
    assert np.array_equal(galleries[0].images, frames[:20])


def test_stray_and_bad_files_are_listed_and_the_rest_go_on(frames):
    strays = {
        ".DS_Store": "system",
        "ann/Thumbs.db": "system",
        "ann/._1.png": "system",
        "__MACOSX/ann/._1.png": "system",
        "README.md": "not a photo",
        "ann/notes.png": "not an image",
        "loose.png": "class's folder",
    }
    files = class_folders(frames)
    files |= dict.fromkeys(strays, b"junk") | {
        "bo/0.png": b"",
        "bo/cut.png": files["bo/1.png"][:99],
        "bo/9.png": files["bo/1.png"],
    }
    gallery, report = imported({"set.zip": zipped(files)})
    expected = strays | {
        "bo/0.png": "empty",
        "bo/cut.png": "cut short",
        "bo/9.png": "repeats bo/1.png",
    }
    assert len(gallery) == 6
    assert {name for name, reason in report.skipped if expected[name] in reason} == set(expected)


def test_framing_is_judged_and_can_be_changed(frames):
    cropped = class_folders(frames)
    loose = {name: encode(scene(frames[at])) for at, name in enumerate(cropped)}
    loose["bo/wall.png"] = encode(np.full((540, 660), 90, np.uint8))
    assert imported(cropped)[0].images.shape == (6, 112, 92)
    assert imported(cropped, shape=(32, 24))[0].images.shape == (6, 32, 24)
    assert not imported(cropped, framing="faces")[0].framing.whole
    steps = []
    gallery, report = imported(loose, progress=lambda *step: steps.append(step))
    assert gallery.images.shape == (7, 64, 64)
    assert report.flagged == (("bo/wall.png", "no face was found, so it is not trained on"),)
    assert steps[-1] == (7, 7)


def test_orl_as_published_reproduces_its_figure(frames, tmp_path):
    files = {
        f"s{at // 10 + 1}/{at % 10 + 1}.pgm": encode(frame, "PPM")
        for at, frame in enumerate(frames)
    }
    gallery = load_gallery(written(tmp_path / "att_faces", files))
    assert "AT&T" in gallery.credit
    assert evaluate(gallery.task(), "pca", "first:5").accuracy == 0.9


CLEAN = "file,person,mood\na.png,Ann,glad\nb.png,Ann,sad\nc.png,007,glad\n"


def with_table(frames, table):
    photos = {f"{name}.png": encode(frames[at]) for at, name in enumerate("abc")}
    return imported(photos | {"Labels.CSV": table if isinstance(table, bytes) else table.encode()})


@pytest.mark.parametrize(
    "table",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace(",", ";").replace("\n", "\r\n"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace("Ann,sad", "\N{FULLWIDTH LATIN CAPITAL LETTER A}nn,sad"),
        CLEAN.replace("file,person,mood", "File, PERSON , Mood").replace("a.png", "A.PNG"),
        "My faces, spring term\n\n" + CLEAN.replace("\n", ",,\n,,,\n"),
        CLEAN.replace(".png", "").replace("Ann,sad", "ann,sad"),
    ],
)
def test_labels_as_spreadsheets_save_them(frames, table):
    assert labels_of(with_table(frames, table)[0]) == [
        ("a.png", {"person": "Ann", "mood": "glad"}),
        ("b.png", {"person": "Ann", "mood": "sad"}),
        ("c.png", {"person": "007", "mood": "glad"}),
    ]


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (CLEAN.replace(".png", "x.png"), "No column of Labels.CSV names"),
        (CLEAN.replace("mood", "person"), "two columns"),
        (CLEAN + "a.png,Bo,glad\n", "line 5: 'a.png' has other labels"),
        (CLEAN.replace("Ann,sad", "Lee, Ann,sad"), "line 3 has more cells"),
        (CLEAN.replace("Ann", "Zoë").encode("cp1252"), "CSV UTF-8"),
    ],
)
def test_ambiguous_tables_name_the_cause(frames, table, cause):
    with pytest.raises(FacecoreError, match=cause):
        with_table(frames, table)


def test_rows_and_photos_without_a_partner_are_listed(frames):
    report = with_table(frames, CLEAN.replace("c.png", "z.png"))[1]
    assert [name for name, _ in report.skipped] == ["Labels.CSV, line 4", "c.png"]


def test_the_publishers_yale_zip_equals_the_tidy_folder(data, yale):
    files = {f"yalefaces/{path.name}": path.read_bytes() for path in (data / "yale").iterdir()}
    files["yalefaces/subject01.gif"] = files.pop("yalefaces/subject01.centerlight")
    files["yalefaces/subject01.glasses.gif"] = files["yalefaces/subject01.glasses"]
    gallery, report = imported({"yalefaces.zip": zipped(files)})
    assert np.array_equal(gallery.images, yale.images)
    assert [photo.labels for photo in gallery.photos] == [photo.labels for photo in yale.photos]
    assert (len(report.skipped), len(report.flagged)) == (2, 9)


def test_published_sets_offer_their_labels(data, yale, yale64, london):
    for gallery in (yale, yale64):
        counts = {label: len(set(gallery.task(label).labels)) for label in gallery.label_names}
        assert counts == {"person": 15, "condition": 11, "expression": 4, "lighting": 4}
    assert london.label_names == ["person", "expression", "gender"]
    assert {k: len(v) for k, v in london.classes("gender").items()} == {"female": 52, "male": 50}
    yale_b, report = load_with_report(data / "yaleb")
    assert yale_b.images.shape == (192, 192, 168)
    assert sum("unlit" in reason for _, reason in report.skipped) == 3
    assert list(yale_b.classes("person")) == ["yaleB01", "yaleB02", "yaleB03"]
    assert [len(photos) / 3 for photos in yale_b.classes("subset").values()] == [7, 12, 12, 14, 19]


def test_ar_file_names(frames):
    gallery, _ = imported(
        {"M-001-01.bmp": encode(frames[0], "BMP"), "w-002-21.bmp": encode(frames[10], "BMP")}
    )
    assert [photo.labels for photo in gallery.photos] == [
        {"person": "M-001", "gender": "male", "condition": "1", "occlusion": "none"},
        {"person": "W-002", "gender": "female", "condition": "21", "occlusion": "sunglasses"},
    ]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"set.zip": b"PK\x03\x04 cut short"}, "damaged"),
        ({"set.mat": b"not MATLAB" * 30}, "not a MATLAB file"),
        ({"notes.txt": b"x"}, "no photos"),
        ({"a.png": b"x"}, "No photo has a label"),
        ({"ann/a.png": b"x"}, "No photo could be read"),
    ],
)
def test_unusable_sources_say_why(files, cause):
    with pytest.raises(FacecoreError, match=cause):
        imported(files)


def test_an_oversized_upload_is_refused():
    with pytest.raises(FacecoreError, match="300 MB"):
        from_uploads([("a.png", bytes(1024**2))] * 301)


def many_photos(archive):
    for number in range(10_001):
        archive.writestr(f"a/{number}.png", b"x")


def over_two_gigabytes(archive):
    for number in range(52):
        archive.writestr(f"a/{number}.png", bytes(40 * 1024**2), compresslevel=1)


@pytest.mark.parametrize(
    ("fill", "cause"), [(many_photos, "10,000 photos"), (over_two_gigabytes, "2 GB")]
)
def test_limits_hold_under_a_cap_on_memory_and_time(tmp_path, fill, cause):
    resource = pytest.importorskip("resource", reason="needs a system that can cap memory")
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        fill(archive)
    written(tmp_path, {"big.zip": buffer.getvalue()})
    run = subprocess.run(
        [sys.executable, "-m", "facecore", "import", "big.zip", "-o", "out.faces"],
        cwd=tmp_path,
        env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (700 * 1024**2,) * 2),
        timeout=30,
        capture_output=True,
        text=True,
        check=False,
    )
    assert (run.returncode, cause in run.stderr) == (2, True), run.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["big.zip"]


def test_spaces_that_look_alike_make_one_class(frames):
    files = {f"shot\u202f{at}.png": encode(frames[at]) for at in range(4)}
    names = ("Ann Lee", "Ann\u00a0Lee", "Ann  Lee", "Ann Lee\0")
    rows = "".join(f"shot {at}.png,{name}\n" for at, name in enumerate(names))
    gallery, _ = imported(files | {"labels.csv": f"file,person\n{rows}".encode()})
    assert gallery.classes("person") == {"Ann Lee": [0, 1, 2, 3]}


@pytest.mark.parametrize("listed", ["a b.png", "a  b.png"])
def test_files_that_differ_only_in_spaces_stay_apart(frames, listed):
    names = ("a b.png", "a  b.png", "c.png")
    files = {name: encode(frames[10 * at]) for at, name in enumerate(names)}
    table = f"file,person\n{listed},ann\nc.png,bo\n".encode()
    gallery, _ = imported(files | {"labels.csv": table})
    assert [p.name for p in gallery.photos if p.labels.get("person") == "ann"] == [listed]
