"""Every way to lay out one set gives the gallery of the clean folder, or a question."""

import io
import tarfile
import zipfile

import numpy as np
import pytest

from facecore import FacecoreError, load_gallery
from tests.helpers import encode, tarred, workbook, written, zipped

pytestmark = pytest.mark.usefixtures("framing_unjudged")

NAMES = ("Ada", "Bo", "Cy", "Di")
SURNAMES = ("Lovelace", "van_der_Berg", "O'Neil", "Lovelace")
NUMBERS = ("1", "2", "3", "4")
PADDED = ("s01", "s02", "s03", "s04")
FULL = tuple(f"{name}_{surname}" for name, surname in zip(NAMES, SURNAMES, strict=True))
BILLS = ("Bill_Clinton", "Bill_Gates", "George_Bush", "George_W_Bush")
MOODS, PARTS = ("happy", "sad", "surprised"), ("train", "train", "test")
# Each photo's place in ORL, and what a pattern can say of it.
PHOTOS = [
    {
        "at": 10 * p + n,
        "name": NAMES[p],
        "lower": NAMES[p].lower(),
        "code": NAMES[p].upper()[0] + "X",
        "full": FULL[p],
        "bill": BILLS[p],
        "han": "一丁七万"[p] + "明",
        "p": p + 1,
        "n": n + 1,
        "serial": 3 * p + n + 1,
        "copy": ("", " (2)", " - Copy")[n],
        "mood": MOODS[n],
        "mood_code": ("HA", "SA", "SU")[n],
        "part": PARTS[n],
        "place": ("beach", "home", "office")[n],
        "gender": ("female", "male")[p // 2],
        "lab": ("north", "south")[p // 2],
        "nest": "a/" * (p // 2),
        "trip": "trip/" * (n == 2),
    }
    for p in range(4)
    for n in range(3)
]


@pytest.fixture(scope="module")
def lay_out(frames):
    return lambda pattern: {pattern.format(**p): encode(frames[p["at"]]) for p in PHOTOS}


def rows(pattern):
    return "".join(f"{pattern.format(**photo)}\n" for photo in PHOTOS)


def assert_clean(gallery, frames, people=NAMES):
    assert [photo.labels.get("person") for photo in gallery.photos] == list(np.repeat(people, 3))
    assert np.array_equal(gallery.images, frames[[photo["at"] for photo in PHOTOS]])


def column(gallery, label):
    return [photo.labels.get(label) for photo in gallery.photos]


@pytest.mark.parametrize(
    ("pattern", "people"),
    [
        ("{name}/{n}.png", NAMES),
        ("{p}/{n}.png", NUMBERS),
        ("archive/my faces/{name}/{name}_{n}.png", NAMES),
        ("{name}/photos/IMG_{serial:04}.png", NAMES),
        ("{name}/{trip}{n}.png", NAMES),
        ("{name}/{place}.png", NAMES),
        ("{name}/{place}/1.png", NAMES),
        ("{name}/session{n}/1.png", NAMES),
        ("session{n}/{name}/1.png", NAMES),
        ("{place}/{name}/1.png", NAMES),
        ("{place}/{name}.png", NAMES),
        ("202{n}/{name}/1.png", NAMES),
        ("{lab}/{name}/{n}.png", NAMES),
        ("{lab}/{name}_{n}.png", NAMES),
        ("Group {lab}/{name}/{n}.png", NAMES),
        ("{name}_{n}.png", NAMES),
        ("{name}{n}.png", NAMES),
        ("{lower}-{n:02}.png.png", ("ada", "bo", "cy", "di")),
        ("{han}_{n}.png", ("一明", "丁明", "七明", "万明")),
        ("{name} ({n}).png", NAMES),
        ("{n}_{name}.png", NAMES),
        ("{serial:03}_{name}_{p}{n}.png", NAMES),
        ("photo_of_{name}_{n}.png", NAMES),
        ("{name}_{place}.png", NAMES),
        ("{name}_{place}_1.png", NAMES),
        ("{place}_{name}.png", NAMES),
        ("{name}_2024-03-0{n} at 10.11.12.png", NAMES),
        ("{name}_{n}_jpg.rf.{serial:032x}.png", NAMES),
        ("{name}.{p}.{n}.png", NAMES),
        ("{full}_{n:04}.png", FULL),
        ("{bill}_{n:04}.png", BILLS),
        ("{code}F0{p}{mood_code}S.png", ("AXF", "BXF", "CXF", "DXF")),
        ("originalimages_part{n}/{p}-1{n}.png", NUMBERS),
        ("User.{p}.{n}.png", NUMBERS),
        ("dataset/person_{p}_img_{n}.png", NUMBERS),
        ("face.{p}.{serial}.png", NUMBERS),
        ("session{n}_{p}.png", NUMBERS),
        ("{p}-{n:02}.png", NUMBERS),
        ("{n}_{p}.png", NUMBERS),
        ("{serial}_{p}.png", NUMBERS),
        ("{p}{place:.1}.png", NUMBERS),
        ("{p:03}A{n}5.png", ("001", "002", "003", "004")),
        ("{p:05}_93083{n}_fa.png", ("00001", "00002", "00003", "00004")),
        ("cropped_faces/s{p:02}_{n:02}.png", PADDED),
        ("B17CS00{p}_{n}.png", ("B17CS001", "B17CS002", "B17CS003", "B17CS004")),
        ("S00{p}/00{n}/S00{p}_00{n}_00000011.png", ("S001", "S002", "S003", "S004")),
        ("S00{p}_00{n}_0000001{n}.png", ("S001", "S002", "S003", "S004")),
    ],
)
def test_people_in_folders_or_names(frames, lay_out, tmp_path, pattern, people):
    strays = {"load.py": b"print()", "Makefile": b"all:", "notes.txt": b"1.png is blurred"}
    gallery = load_gallery(written(tmp_path / "set", lay_out(pattern) | strays))
    assert_clean(gallery, frames, people)
    assert {name.split("/")[-1] for name, _ in gallery.report.skipped} == set(strays)


@pytest.mark.parametrize("pattern", ["{name}{copy}.png", "{nest}{name}/{n}.png"])
def test_layouts_that_sort_differently(frames, lay_out, tmp_path, pattern):
    gallery = load_gallery(written(tmp_path / "set", lay_out(pattern)))
    assert {
        name: sorted(gallery.images[at].sum() for at in ats)
        for name, ats in gallery.classes("person").items()
    } == {name: sorted(frames[10 * p + n].sum() for n in range(3)) for p, name in enumerate(NAMES)}


@pytest.mark.parametrize("stray", ["cover.png", "docs/screenshot.png", "misc/x.png", "zoo/a.png"])
def test_a_stray_picture_does_not_make_its_folder_a_person(frames, lay_out, tmp_path, stray):
    files = lay_out("att/{name}/{n}.png") | {stray: encode(frames[399])}
    gallery = load_gallery(written(tmp_path / "set", files))
    assert_clean(gallery, frames)
    assert [name for name, _ in gallery.report.skipped] == [stray]


@pytest.mark.parametrize(
    ("pattern", "people", "label", "values"),
    [
        (
            "{code}.{mood_code}1.{serial}.png",
            ("AX", "BX", "CX", "DX"),
            "expression",
            ("HA", "SA", "SU"),
        ),
        ("{name}.NE{n}.{p}{n}.png", NAMES, "expression", ("NE",) * 3),
        ("{mood}/S00{p}_00{n}_00000017.png", ("S001", "S002", "S003", "S004"), "expression", MOODS),
        ("{mood}/{name}/1.png", NAMES, "expression", MOODS),
        ("{name}/{mood}.png", NAMES, "expression", MOODS),
        ("{full}_{mood}.png", FULL, "expression", MOODS),
        ("{name}_{place}_1.png", NAMES, "condition", ("beach", "home", "office")),
    ],
)
def test_a_second_label(frames, lay_out, tmp_path, pattern, people, label, values):
    gallery = load_gallery(written(tmp_path / "set", lay_out(pattern)))
    assert_clean(gallery, frames, people)
    assert column(gallery, label) == list(values) * 4


def test_folders_of_expressions_name_no_people(lay_out, tmp_path):
    gallery = load_gallery(written(tmp_path / "set", lay_out("{part}/{mood}/im{serial}.png")))
    assert gallery.label_names == ["expression"]
    people = load_gallery(tmp_path / "set", reading="folder:1")
    assert list(people.classes("person")) == list(MOODS)


@pytest.mark.parametrize(
    ("pattern", "tables"),
    [
        ("{part}_set/{name}/{n}.png", {}),
        ("faces/Final {part}ing Images/{name}/{n}.png", {}),
        ("{name}/{part}/{n}.png", {}),
        ("seg_{part}/seg_{part}/{name}/{n}.png", {}),
        ("{part}/images/{name}_{n}.png", {}),
        ("{name}_{n}_{part}.png", {}),
        ("{serial}.png", {"all.csv": "Usage,who,image\n" + rows("{part}ing,{name},{serial}.png")}),
        ("{name}/{n}.png", {"split.csv": "path,split\n" + rows("{name}/{n}.png,{part}")}),
        (
            "images/{serial}.png",
            {
                f"{part}.txt": "".join(
                    "images/{serial}.png {name}\n".format(**p) for p in PHOTOS if p["part"] == part
                )
                for part in ("train", "test")
            },
        ),
    ],
)
def test_a_sets_own_split_is_kept(frames, lay_out, tmp_path, pattern, tables):
    files = lay_out(pattern) | {name: text.encode() for name, text in tables.items()}
    gallery = load_gallery(written(tmp_path / "set", files))
    assert_clean(gallery, frames)
    assert [photo.part for photo in gallery.photos] == list(PARTS) * 4
    assert gallery.label_names == ["person"]


def test_a_flat_test_folder_and_two_sources_are_one_split_set(frames, lay_out, tmp_path):
    files = {k: v for k, v in lay_out("{part}/{name}/{n}.png").items() if "train" in k}
    files |= {k: v for k, v in lay_out("{part}/{name}_{n}.png").items() if "test" in k}
    folder = written(tmp_path / "set", files)
    for source in (folder, [folder / "train", folder / "test"]):
        gallery = load_gallery(source)
        assert_clean(gallery, frames)
        assert [photo.part for photo in gallery.photos] == list(PARTS) * 4


def test_val_can_be_a_person_and_unlabelled_test_photos_make_no_split(frames, tmp_path):
    names = ("train/Val/1.png", "train/Dev Patel/1.png", "test/7.png")
    gallery = load_gallery(
        written(tmp_path / "set", dict(zip(names, map(encode, frames), strict=False)))
    )
    assert [(p.labels, p.part) for p in gallery.photos] == [
        ({"person": "Dev Patel"}, ""),
        ({"person": "Val"}, ""),
    ]
    assert gallery.report.skipped[0][0] == "test/7.png"


@pytest.mark.parametrize(
    ("name", "table", "people"),
    [
        ("train.csv", "filename,label\n" + rows("{serial:03}.png,{name}"), NAMES),
        ("labels.csv.csv", "file,person\n" + rows("{serial:03}.png,{name}"), NAMES),
        ("a.csv", "Name;Photo\n" + rows("{name};{serial:03}.PNG"), NAMES),
        ("a.csv", ",identity,image_id\n" + rows("{at},{p},{serial:03}.jpg"), NUMBERS),
        ("a.tsv", "Subject ID\tfile\n" + rows("{p}\tC:\\Users\\me\\{serial:03}.png"), NUMBERS),
        ("a.csv", "id,class\n" + rows("{serial},{p}"), NUMBERS),
        ("a.csv", "file,id,student name\n" + rows("{serial:03},{p},{name}"), NAMES),
        ("a.csv", "file,label,name\n" + rows("{serial:03},{n},{name}"), NAMES),
        ("a.csv", "file,label,class\n" + rows("{serial:03},{n},{p}"), NUMBERS),
        (
            "a.csv",
            "Surname,First name,Photo\n" + rows("Li,{name},{serial:03}"),
            [f"{n} Li" for n in NAMES],
        ),
        ("at.txt", rows("/home/me/at/{serial:03}.png;{p}"), NUMBERS),
        ("identity.txt", rows("{serial:03}.png {p}"), NUMBERS),
        ("no header.csv", rows("{name},{serial:03}.png"), NAMES),
        (
            "_classes.csv",
            "filename,Ada,Bo,Cy,Di\n"
            + "".join(
                f"{p['serial']:03}.png,{','.join(str(int(p['name'] == n)) for n in NAMES)}\n"
                for p in PHOTOS
            ),
            NAMES,
        ),
        (
            "Class list.xlsx",
            workbook(
                [["Notes"]],
                [
                    ["Class of 2026"],
                    [],
                    ["Person", "Photo"],
                    *([p["name"], p["serial"]] for p in PHOTOS),
                ],
            ),
            NAMES,
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_people_in_a_table(frames, lay_out, tmp_path, name, table, people):
    other = {"results.csv": b"method,accuracy\npca,0.9\n"}
    files = (
        lay_out("{serial:03}.png")
        | other
        | {name: table if isinstance(table, bytes) else table.encode()}
    )
    gallery = load_gallery(written(tmp_path / "Class", files))
    assert_clean(gallery, frames, people)
    assert [name for name, _ in gallery.report.skipped] == ["results.csv"]


def test_a_table_adds_its_labels_to_people_from_folders(frames, lay_out, tmp_path):
    table = "student,file,label\n" + rows("{name},{n}.png,{mood}")
    files = lay_out("{name}/{n}.png") | {"moods.csv": table.encode()}
    gallery = load_gallery(written(tmp_path / "set", files))
    assert_clean(gallery, frames)
    assert (gallery.label_names, column(gallery, "expression")) == (
        ["person", "expression"],
        list(MOODS) * 4,
    )


class Unmarked(zipfile.ZipInfo):
    """A name with no UTF-8 flag, as Windows and macOS write them."""

    def _encodeFilenameFlags(self):
        return self.filename.encode(self.comment.decode()), 0


def unmarked(files, encoding):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            info = Unmarked(name)
            info.comment = encoding.encode()
            archive.writestr(info, content)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("name", "pack"),
    [
        ("set.zip", zipped),
        ("set.tgz", tarred),
        ("set.tar.gz", lambda files: tarred({f"./{n}": c for n, c in files.items()})),
        ("set.tar", lambda files: tarred(files, "")),
        ("set.tar.bz2", lambda files: tarred(files, "bz2")),
        ("set.tar.xz", lambda files: tarred(files, "xz", format=tarfile.GNU_FORMAT)),
        ("download", tarred),
        ("windows.zip", lambda files: unmarked(files, "cp850")),
        ("mac.zip", lambda files: unmarked(files, "utf-8")),
    ],
)
def test_every_container(frames, lay_out, tmp_path, name, pack):
    written(tmp_path, {name: pack(lay_out("{name}é/écran {n}.png"))})
    gallery = load_gallery(tmp_path / name)
    assert_clean(gallery, frames, [f"{name}é" for name in NAMES])
    assert len(gallery.report.flagged) == 12 * (name == "windows.zip")


@pytest.mark.parametrize(
    "pattern",
    [
        "IMG_{serial:04}.png",
        "{serial}.png",
        "2024010{n}_1{serial:02}000.png",
        "IMG-2024010{n}-WA{serial:04}.png",
        "WhatsApp Image 2024-01-0{n} at 10.1{p}.12.png",
        "{serial:x}f3a9c2e41b7d0.png",
        "batch{n}/IMG_{serial}.png",
        "{part}/{serial}.png",
        "scan_{n}_{serial}.png",
    ],
)
def test_photos_without_labels_are_not_given_any(lay_out, tmp_path, pattern):
    with pytest.raises(FacecoreError, match="No photo has a label that clearly"):
        load_gallery(written(tmp_path / "heap", lay_out(pattern)))


def test_an_empty_table_does_not_leave_one_person(lay_out, tmp_path):
    with pytest.raises(FacecoreError, match=r"list\.csv: .*no column of it names the photos"):
        load_gallery(written(tmp_path / "Oxford", lay_out("{serial}.png") | {"list.csv": b""}))


@pytest.mark.parametrize("pattern", ["Ada/{n}.png", "set/Ada/IMG_{n}.png", "photos/Ada_{n}.png"])
def test_one_person(frames, tmp_path, pattern):
    written(tmp_path, {pattern.format(n=n): encode(frames[n]) for n in range(5)})
    assert load_gallery(tmp_path / pattern.split("/")[0]).classes("person") == {
        "Ada": [0, 1, 2, 3, 4]
    }


def test_a_tie_names_both_readings_and_either_can_be_asked_for(frames, tmp_path):
    files = {
        f"{name}/{trip}/{n}.png": encode(frames[10 * p + 4 * t + n])
        for p, name in enumerate(NAMES)
        for t, trip in enumerate((f"{name}ville", f"{name}stadt"))
        for n in range(3)
    }
    folder = written(tmp_path / "set", files)
    with pytest.raises(FacecoreError, match=r"(?s)more than one way.*folder:\d.*folder:\d"):
        load_gallery(folder)
    counts = [len(load_gallery(folder, reading=f"folder:{n}").classes("person")) for n in (1, 2)]
    assert counts == [4, 8]
    with pytest.raises(FacecoreError, match=r"(?s)no reading 'x'.*folder:1"):
        load_gallery(folder, reading="x")
