"""Exhibits as files and in a notebook; one colour a method; long names; pencil arithmetic."""

import base64
import io
import xml.etree.ElementTree as ET
from itertools import combinations

import numpy as np
import pytest
from PIL import Image

from facecore import FacecoreError, compare
from facecore.figures import cosines, kernels, rebuild, results, spaces, spectrum, worked
from facecore.figures.charts import lines
from facecore.figures.colours import look, method_colour
from facecore.figures.exhibit import Exhibit, Tile
from facecore.figures.printing import drawn
from facecore.lesson import Lesson
from facecore.recipe import BUILT_IN, TITLES
from facecore.words import shortened

SVG = "{http://www.w3.org/2000/svg}"
ODD_NAMES = ["_ann_", "<b>Bo</b>", "$1 & $2", "Zoë"]


@pytest.fixture(scope="module")
def fold(people):
    return Lesson(people).held_out


@pytest.fixture(scope="module")
def compared(people):
    return dict(zip(["Full PCA", "DPCA"], compare(people, ["pca", "dpca"], "first:5"), strict=True))


def texts(exhibit):
    return [node.text for node in ET.fromstring(exhibit.picture("svg")).iter(f"{SVG}text")]


EXHIBITS = {
    "strip": lambda fold, compared: spectrum.training_faces(fold),
    "marked curve": lambda fold, compared: spectrum.energy(fold, 0.9),
    "log axes": lambda fold, compared: results.det(compared),
    "matrix": lambda fold, compared: results.confusion(compared["DPCA"], "DPCA", (1, 2)),
    "regions": lambda fold, compared: kernels.kernel_regions(kernels.iris(), "rbf", 1),
    "solid": lambda fold, compared: kernels.lift(),
    "flipbook": lambda fold, compared: rebuild.rebuild(fold, fold.task.images[9]),
    "waves": lambda fold, compared: cosines.cosines(fold.task.images[9]),
    "mixer": lambda fold, compared: spaces.mixer(fold, None),
}


@pytest.mark.parametrize("kind", EXHIBITS)
def test_each_kind_saves_and_displays(kind, fold, compared, tmp_path):
    exhibit = EXHIBITS[kind](fold, compared)
    exhibit.save(tmp_path / "figure.SVG")
    words = [node.text for node in ET.parse(tmp_path / "figure.SVG").iter(f"{SVG}text")]
    assert exhibit.still().title in words
    shown = Image.open(io.BytesIO(base64.b64decode(exhibit._repr_mimebundle_()["image/png"])))
    assert shown.width > 300
    assert np.asarray(shown.convert("L")).std() > 10


def test_a_saved_chart_has_the_points_axes_and_marks_of_the_one_on_screen(fold, tmp_path):
    exhibit = spectrum.energy(fold, 0.9)
    (axes,) = drawn(exhibit).axes
    curve, cut = axes.lines
    assert curve.get_ydata() == pytest.approx(exhibit.chart.data[0].y)
    assert list(cut.get_xdata()) == [53, 53]
    assert {"Components kept", "Share of variance", "75%", "90% at 53"} <= set(texts(exhibit))
    exhibit.save(tmp_path / "energy.png", title=False)
    assert Image.open(tmp_path / "energy.png").width > 1800


def test_a_saved_strip_keeps_its_pixels_and_names_stay_text(frames):
    strip = Exhibit(
        "Four", "", "", tiles=[Tile(frames[n], name) for n, name in enumerate(ODD_NAMES)]
    )
    first = next(ET.fromstring(strip.picture("svg")).iter(f"{SVG}image"))
    data = first.get("{http://www.w3.org/1999/xlink}href").partition(",")[2]
    pixels = np.asarray(Image.open(io.BytesIO(base64.b64decode(data))).convert("L"))
    assert np.abs(pixels.astype(int) - frames[0]).max() <= 1
    curves = Exhibit(
        "Four", "", "", lines({name: ([1, 2], [1, 2]) for name in ODD_NAMES}, "x", "y")
    )
    for exhibit in (strip, curves):
        assert set(ODD_NAMES) <= set(texts(exhibit))


def test_what_cannot_be_saved_says_why(fold, tmp_path):
    with pytest.raises(FacecoreError, match=r"\.png or \.svg"):
        spectrum.energy(fold, 0.9).save(tmp_path / "energy.gif")
    with pytest.raises(FacecoreError, match="no picture"):
        Exhibit("Words", "Only words.", "").save(tmp_path / "words.png")
    assert not list(tmp_path.iterdir())


def test_a_method_keeps_its_colour_in_any_company_and_in_the_file(compared):
    alone = results.cmc({"DPCA": compared["DPCA"]})
    for exhibit in (alone, results.roc(compared)):
        assert exhibit.chart.data[-1].line.color == method_colour("DPCA")
        assert f"stroke: {method_colour('DPCA').lower()}" in exhibit.picture("svg").decode()
    assert look("85% PCA") == look("90% PCA")
    assert look("DPCA order") == look("DPCA")


def test_methods_can_be_told_apart_without_colour():
    for a, b in combinations((look(TITLES[name]) for name in BUILT_IN), 2):
        assert a.colour != b.colour
        assert a.symbol != b.symbol
    assert len({look(TITLES[name]).dash for name in ("pca", "pca90", "dpca", "pixels")}) == 4


def test_long_names_are_cut_and_stay_different():
    twins = ["A" * 150 + letter + "A" * 149 for letter in "xyx"]
    first, second, again, short = shortened([*twins, "Bo"])
    assert (first == again, first == second, short) == (True, False, "Bo")
    assert max(len(first), len(second)) <= 20


def test_an_example_of_zeros_and_ones_is_written_exactly():
    images = np.eye(9)[[0, 1, 2, 2, 0]]
    example = worked.worked_pca(images)
    assert worked.written(example.pixel_scatter)[0][:4] == ["0.75", "-0.25", "-0.50", "0.00"]
    assert worked.written(example.image_scatter)[0] == ["0.875", "-0.125", "-0.375", "-0.375"]
    assert worked.written(example.eigenvalues) == [["1.5", "1.0"]]
    assert worked.written(100 * example.shares) == [["60", "40"]]
    assert worked.worked_pca(np.eye(9)[[0, 1, 2, 2, 2]]).nearest == [2, 3]
    assert worked.written(np.array([100.125, -100.125])) == [["100.13", "-100.13"]]
