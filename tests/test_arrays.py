"""Sets that come as numbers: MATLAB, NumPy and CSV."""

import numpy as np
import pytest

from facecore import FacecoreError, load_gallery
from tests.helpers import imported, mat, npy, npz, tarred, written, zipped

pytestmark = pytest.mark.usefixtures("framing_unjudged")

PICKED = [10 * person + n for person in range(4) for n in range(3)]
PEOPLE = np.repeat([1, 2, 3, 4], 3)
NAMES = np.array(["Ada", "Bo", "Cy", "Di"])
TEST = np.arange(12) % 3 == 2


@pytest.fixture(scope="module", params=["square", "oblong"])
def faces(request, orl, frames):
    return orl.images[PICKED] if request.param == "square" else frames[PICKED, 4:104:2, 3:89:2]


def by_rows(faces):
    return faces.reshape(len(faces), -1)


def by_columns(faces):
    return by_rows(faces.transpose(0, 2, 1))


def csv(header, labels, faces, between=",", first=True):
    pixels = (between.join(map(str, row)) for row in by_rows(faces).tolist())
    rows = (f"{a},{b}" if first else f"{b},{a}" for a, b in zip(labels, pixels, strict=True))
    return "\n".join(filter(None, [header, *rows])).encode()


def numbered(faces, prefix=""):
    return ",".join(f"{prefix}{n}" for n in range(faces[0].size))


def cells(arrays):
    result = np.empty(len(arrays), object)
    for at, array in enumerate(arrays):
        result[at] = array
    return result


SOURCES = {
    "Cai": lambda f: {"a.mat": mat(fea=by_columns(f), gnd=PEOPLE[:, None])},
    "columns of floats": lambda f: {"a.mat": mat(X=by_columns(f).T / 255, l=PEOPLE * 1.0)},
    "rows from Python": lambda f: {"a.mat": mat(X=by_rows(f), Y=PEOPLE)},
    "a stack in a struct": lambda f: {"a.mat": mat(s={"faces": np.dstack(f), "id": PEOPLE})},
    "a cell a person": lambda f: {"a.mat": mat(facedat=cells(np.dsplit(np.dstack(f), 4)))},
    "counts": lambda f: {"a.mat": mat(faces=by_columns(f).T, nfaces=[3] * 4, n=len(f[0]))},
    "Olivetti": lambda f: {
        "olivetti_faces.npy": npy(f / 255),
        "olivetti_faces_target.npy": npy(PEOPLE),
    },
    "Olivetti zipped": lambda f: {
        "a.zip": zipped({"x.npy": npy(f), "y.npy": npy(PEOPLE), "README": b""})
    },
    "scikit-learn": lambda f: {"a.npz": npz(data=by_rows(f), images=f / 255, target=PEOPLE)},
    "unnamed and flat": lambda f: {"a.npz": npz(by_rows(f), PEOPLE)},
    "flat colour": lambda f: {"a.npz": npz(x=by_rows(np.stack([f] * 3, axis=3)), y=PEOPLE)},
    "an unlabelled test file": lambda f: {
        "train.csv": csv("label," + numbered(f, "pixel"), PEOPLE, f),
        "test.csv": csv(numbered(f, "pixel"), f[:, 0, 0], by_rows(f)[:, 1:]),
    },
    "colour": lambda f: {"a.npz": npz(x=np.stack([f] * 3, axis=3), y=PEOPLE)},
    "channel first": lambda f: {"a.npz": npz(x=f[:, None], y=np.eye(5)[PEOPLE])},
    "Fortran order": lambda f: {"a.npz": npz(x=np.asfortranarray(f), labels=PEOPLE.astype("S"))},
    "labels in a table": lambda f: {
        "a.npy": npy(f),
        "b.csv": "\n".join(["label", *map(str, PEOPLE)]).encode(),
    },
    "one cell": lambda f: {"a.csv": csv("person,pixels", PEOPLE, f, " ")},
    "a cell a pixel": lambda f: {"a.csv": csv("label," + numbered(f, "pixel"), PEOPLE, f)},
    "pandas": lambda f: {"a.csv": csv(numbered(f) + ",target", PEOPLE, f / 255, first=False)},
    "label first": lambda f: {"a.csv": csv("", PEOPLE, f).replace(b",", b";")},
    "label last": lambda f: {"a.csv": csv("", PEOPLE, f, first=False)},
}


@pytest.mark.parametrize("kind", SOURCES)
def test_every_array_gives_the_same_gallery(faces, kind):
    gallery, _ = imported(SOURCES[kind](faces))
    assert [photo.labels for photo in gallery.photos] == [{"person": str(p)} for p in PEOPLE]
    assert np.array_equal(gallery.images, faces)


@pytest.mark.parametrize(
    "source",
    [
        lambda f: {"a.npz": npz(x=f, target=PEOPLE - 1, target_names=NAMES)},
        lambda f: {"a.mat": mat(x=by_columns(f), names=NAMES[PEOPLE - 1].astype(object))},
    ],
)
def test_names_as_text(frames, source):
    assert list(imported(source(frames[PICKED]))[0].classes("person")) == NAMES.tolist()


def test_a_file_of_flat_colour_rows_for_each_person(faces):
    tinted = by_rows(np.stack([faces, faces * 0.8, faces * 0.5], axis=3).astype(np.uint8))
    gallery, _ = imported(
        {f"data/{name}.npy": npy(tinted[3 * p :][:3]) for p, name in enumerate(NAMES)}
    )
    assert gallery.task().labels.tolist() == NAMES[PEOPLE - 1].tolist()
    assert np.abs(gallery.images - faces * (0.299 + 0.587 * 0.8 + 0.114 * 0.5)).max() < 1.5


@pytest.mark.parametrize("size", ["18", "24", "48", "23x28", "42x48", "45x60"])
def test_the_width_of_small_flat_images_is_found(size):
    faces = load_gallery(framing="whole", size=size).images[PICKED]
    assert np.array_equal(imported({"a.npz": npz(x=by_rows(faces), y=PEOPLE)})[0].images, faces)


def test_the_labels_beside_a_npy_file_are_found(frames, tmp_path):
    written(tmp_path, SOURCES["Olivetti"](frames[PICKED]) | {"other_target.npy": npy(PEOPLE + 9)})
    assert list(load_gallery(tmp_path / "olivetti_faces.npy").classes("person")) == list("1234")


@pytest.mark.parametrize(
    "source",
    [
        lambda f: {
            "a.npz": npz(
                trainX=by_rows(f[~TEST]),
                trainY=PEOPLE[~TEST],
                testX=by_rows(f[TEST]),
                testY=PEOPLE[TEST],
            )
        },
        lambda f: {
            "train.csv": csv("", PEOPLE[~TEST], f[~TEST]),
            "test.csv": csv("", PEOPLE[TEST], f[TEST]),
        },
    ],
)
def test_arrays_for_training_and_testing(frames, source):
    faces = frames[PICKED]
    gallery, _ = imported(source(faces))
    for part, wanted in (("train", ~TEST), ("test", TEST)):
        at = [photo.part == part for photo in gallery.photos]
        assert np.array_equal(gallery.images[at], faces[wanted])
        assert gallery.task().labels[at].tolist() == list(map(str, PEOPLE[wanted]))


def test_an_odd_value_does_not_cost_the_split(orl):
    usage = ("train", "test", "unused")
    rows = csv(
        "person,split,pixels",
        [f"{p},{usage[n % 3]}" for n, p in enumerate(PEOPLE)],
        orl.images[PICKED],
        " ",
    )
    assert [photo.part for photo in imported({"a.csv": rows})[0].photos] == [
        "train",
        "test",
        "",
    ] * 4


def test_fer_keeps_its_usage_and_loses_only_a_bad_row(orl):
    usage = ("Training", "PublicTest", "PrivateTest")
    rows = [
        f"{at % 2},{' '.join(map(str, orl.images[at].flat))},{usage[at % 3]}" for at in range(6)
    ]
    text = "\n".join(["emotion,pixels,Usage", *rows, "1,7 8 x,Training"])
    gallery, report = imported({"fer.tar.gz": tarred({"fer2013/fer2013.csv": text.encode()})})
    assert np.array_equal(gallery.images, orl.images[:6])
    assert gallery.label_names == ["emotion"]
    assert [photo.part for photo in gallery.photos] == ["train", "validation", "test"] * 2
    assert report.skipped == (("fer2013.csv, line 8", "it is not a row of 4,096 pixels"),)


NOISE = np.random.default_rng(0).random((12, 300))


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.npy": npy(np.ones((12, 8, 8)) * 2)}, "file of labels"),
        ({"a.npz": npz(x=NOISE, y=PEOPLE)}, "300 numbers in a.npz are not images"),
        ({"a.npz": npz(x=NOISE, y=PEOPLE.astype(object))}, "pickled"),
        ({"a.npz": npz(x=np.full((12, 8, 8), np.nan), y=PEOPLE)}, "not numbers"),
        ({"a.npz": npz(x=np.zeros((10_001, 8, 8), "u1"), y=np.ones(10_001))}, "10,000 photos"),
        ({"a.csv": csv("", [1] * 10_001, np.zeros((10_001, 8, 8), int), " ")}, "10,000 photos"),
        ({"a.npy": npy(NOISE).replace(b"(12, 300), }      ", b"(1200000000, 300)}")}, "damaged"),
        ({"a.mat": b"MATLAB 7.3".ljust(124) + b"\0\2IM"}, "Save it with -v7"),
    ],
)
def test_unusable_arrays_say_why(files, cause):
    with pytest.raises(FacecoreError, match=cause):
        imported(files)


def test_a_file_that_crashes_scipy_is_only_refused(orl):
    data = bytearray(mat(fea=by_columns(orl.images[PICKED]), gnd=PEOPLE))
    data[177] = 1
    with pytest.raises(FacecoreError, match="damaged"):
        imported({"a.mat": bytes(data)})


def test_umist_is_known_by_its_pixels_alone(data, orl):
    assert load_gallery(data / "UMIST.mat").title == "UMIST"
    other = imported({"UMIST.mat": mat(X=by_columns(orl.images[PICKED]), Y=PEOPLE)})[0]
    assert not other.credit
