"""Move each piece, and compare what is drawn with the engine's answer."""

import numpy as np
import pytest
from playwright.sync_api import expect
from scipy.fft import dctn

from facecore import DPCA, Eigenfaces, recognise
from facecore.figures.worked import TINY_IMAGES, TWO_CLASSES, worked_lda, worked_pca, written
from facecore.imaging.features import zigzag
from facecore.lesson import Lesson
from tests.browser.driver import PHONE


class Sample:
    """The first sample of a task, with PCA fitted apart from the app."""

    def __init__(self, task):
        lesson = Lesson(task)
        self.fold, self.image = lesson.held_out, task.images[lesson.samples[0]]
        self.rows = task.images[self.fold.train].reshape(len(self.fold.train), -1)
        self.row, self.pca = self.image.reshape(1, -1), Eigenfaces().fit(self.rows)


@pytest.fixture(scope="module")
def sample(people):
    return Sample(people)


def drawn(visitor, name):
    read = "c => [...c.getContext('2d').getImageData(0, 0, c.width, c.height).data]"
    return np.array(visitor.page.get_by_role("img", name=name, exact=True).evaluate(read)[::4])


def looks_like(rows):
    return pytest.approx(np.clip(np.ravel(rows), 0, 255), abs=0.6)


def slide(visitor, name, value):
    """Move a slider, check that nothing was sent to the server, and return what it says."""
    slider = visitor.page.get_by_role("slider", name=name, exact=True)
    slider.evaluate(
        """() => { window.sent = 0; const send = WebSocket.prototype.send;
            WebSocket.prototype.send = function (m) { window.sent++; send.call(this, m); }; }"""
    )
    slider.fill(str(value))
    visitor.page.wait_for_timeout(200)
    assert visitor.page.evaluate("window.sent") == 0
    return slider.get_attribute("aria-valuetext")


def test_rebuild_scrubs_plays_and_is_a_link(look, arrive, sample):
    visitor = look("eigenfaces?view=Rebuild+a+face&sample=1")
    k = int(slide(visitor, "Components", 30))
    first = Eigenfaces(n_components=k).fit(sample.rows)
    assert drawn(visitor, "Eigenvalue order") == looks_like(
        first.inverse_transform(first.transform(sample.row))
    )
    dpca = DPCA(1).fit(sample.rows, sample.fold.labels)
    expected = looks_like(dpca.mean_ + dpca.transform(sample.row)[:, :k] @ dpca.components_[:k])
    assert drawn(visitor, "DPCA order") == expected
    visitor.tap(visitor.page.get_by_text("Projector"))
    assert drawn(arrive().open(visitor.link), "DPCA order") == expected
    visitor.click("Play")
    expect(visitor.page.get_by_role("slider", name="Components")).to_have_attribute(
        "aria-valuetext", "279"
    )


@pytest.mark.parametrize("start", ["mean", "probe"])
def test_mixer(look, sample, start):
    visitor = look(f"eigenfaces?view=Face+mixer&sample=1&start={start}")
    slide(visitor, "No. 2", 1.5)
    slide(visitor, "No. 7", -2)
    pca = sample.pca
    moved = ([1.5, -2] * np.sqrt(pca.explained_variance_[[1, 6]])) @ pca.components_[[1, 6]]
    assert drawn(visitor, "The mixed face") == looks_like(
        (sample.row if start == "probe" else pca.mean_) + moved
    )


def test_morph(look, sample):
    visitor = look("eigenfaces?view=Morph&sample=1&towards=50")
    assert slide(visitor, "Share of the way", 10) == "25%"
    blend = sample.pca.transform(0.75 * sample.row + 0.25 * sample.rows[49])
    assert drawn(visitor, "Morph") == looks_like(sample.pca.inverse_transform(blend))


def test_the_walk_reaches_the_svm_output_that_it_shows(look, orl):
    smile = Sample(orl.task("expression"))
    visitor = look("rankings?part=Walk+the+hyperplane&task=expression&sample=1")
    svm = DPCA().fit(smile.rows, smile.fold.labels)
    for step in (12, 29):
        output = float(slide(visitor, "SVM output", step))
        scores = smile.pca.transform([drawn(visitor, "Mean face")]) / np.sqrt(
            smile.pca.explained_variance_
        )
        assert scores @ svm.coef_[1] + svm.intercept_[1] == pytest.approx(output, abs=0.02)


def test_dct(look, sample):
    visitor = look("other_methods?topic=DCT&sample=1")
    count, order = int(slide(visitor, "Coefficients", 25)), zigzag((64, 64))
    ours, full = (
        dctn(i.reshape(64, 64), norm="ortho").ravel()[order]
        for i in (drawn(visitor, "Rebuilt"), sample.image)
    )
    assert ours == pytest.approx(full * (np.arange(4096) < count), abs=2)


def test_break_it(look, sample):
    visitor = look("break_it?sample=1")
    assert slide(visitor, "Shift", 6) == "6 pixels"
    shifted = np.pad(sample.image, ((0, 0), (6, 0)), mode="edge")[:, :64]
    assert drawn(visitor, "Spoiled photo") == looks_like(shifted)
    for title, method in (("DPCA", "dpca"), ("Best", "best")):
        nearest = recognise(sample.fold, method, shifted).nearest[0]
        assert drawn(visitor, title) == looks_like(sample.fold.task.images[nearest])


@pytest.mark.parametrize(("link", "across"), [("", 0), ("&solid=true", 2)])
def test_the_map_draws_the_probe_at_its_scores(look, sample, link, across):
    visitor = look(f"face_space?sample=1{link}")
    visitor.page.evaluate(
        """() => { const pen = CanvasRenderingContext2D.prototype, draw = pen.drawImage;
            pen.drawImage = function (...a) {
                window.last = [a[5] + a[7] / 2, a[6] + a[8] / 2]; draw.apply(this, a); }; }"""
    )
    if link:  # a quarter turn brings the third component across the screen
        slide(visitor, "Turn", 90)
        slide(visitor, "Tip", 0)
    slide(visitor, "Zoom", 2)
    leaders = DPCA().fit(sample.rows, sample.fold.labels).ranking_[[across, 1]]
    scores = sample.pca.transform(np.vstack([sample.rows, sample.row]))[:, leaders]
    box = visitor.page.locator("canvas.map").last.bounding_box()
    offset = scores[-1] / np.abs(scores).max(axis=0) * [1, -1] * 2 * (0.4 if link else 0.44)
    assert visitor.page.evaluate("window.last") == pytest.approx(
        (0.5 + offset) * [box["width"], box["height"]], abs=1
    )


def test_a_tap_on_the_map_singles_out_that_face_s_class(look, sample):
    visitor = look("face_space?sample=1", PHONE)
    canvas = visitor.page.locator("canvas.map").first
    scores = sample.pca.transform(np.vstack([sample.rows, sample.row]))[:, :2]
    box = canvas.bounding_box()
    places = (0.5 + scores / np.abs(scores).max(axis=0) * [0.44, -0.44]) * [
        box["width"],
        box["height"],
    ]
    for face in (scores[:-1, 0].argmin(), scores[:-1, 1].argmax()):
        canvas.tap(position=dict(zip("xy", places[face].tolist(), strict=True)))
        menu = visitor.page.get_by_role("combobox", name="Class to single out")
        expect(menu).to_have_value(sample.fold.labels[face])


def test_why_this_match(look, sample):
    visitor = look("face_space?look=Why+this+match%3F&sample=1&method=PCA")
    visitor.page.get_by_role("spinbutton", name="Neighbour").press("ArrowUp")
    squares = (sample.pca.transform(sample.rows) - sample.pca.transform(sample.row)) ** 2
    terms = squares[squares.sum(axis=1).argsort()[1]]
    visitor.sees(
        f"Component {terms.argmax() + 1} gives {terms.max() / terms.sum():.0%} of the distance"
    )


def edit(visitor, cell, value):
    visitor.page.get_by_role("spinbutton", name=cell).fill(str(value))
    visitor.page.keyboard.press("Tab")
    visitor.settle()


def test_by_hand(look, arrive):
    visitor, images = look("by_hand"), np.array(TINY_IMAGES, float)
    edit(visitor, "Image 2, row 1, column 3", 200)
    images[1, 2] = 200
    for viewer in (visitor, arrive().open(visitor.link)):
        cells = viewer.page.get_by_role("region", name="Distances").locator("td")
        expect(cells).to_have_text([f"{d:.2f}" for d in worked_pca(images).distances])
        viewer.sees("Share of the variance")
    visitor.click("PCA against LDA", "tab")
    edit(visitor, "Class 1: x, y, row 1, column 2", 9)
    points = np.reshape(TWO_CLASSES, (2, 5, 2)).astype(float)
    points[0, 0, 1] = 9
    cells = visitor.page.get_by_role("region", name="LDA axis").locator("td")
    expect(cells).to_have_text(written(worked_lda(points).axes["LDA"])[0])
