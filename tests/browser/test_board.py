"""The board, as a visitor uses it: by mouse, keyboard and touch."""

import json
import subprocess
import sys

import pytest
from playwright.sync_api import expect
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest, f_classif
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from facecore import Recipe
from facecore.experiments.picking import training_score
from facecore.lesson import Lesson
from tests.browser.driver import PHONE, serve

PLUGIN = """
import numpy as np

def f_score(scores, labels):
    groups = [scores[labels == name] for name in np.unique(labels)]
    between = sum(len(g) * (g.mean(axis=0) - scores.mean(axis=0)) ** 2 for g in groups)
    within = sum(len(g) * g.var(axis=0) for g in groups)
    return between / within

RULES = {"F-score": f_score}
"""


def box(visitor, number):
    return visitor.page.get_by_role("checkbox", name=f"Keep component {number}", exact=True).first


def picture(visitor, number):
    return visitor.page.get_by_role("button", name=f"Component {number}:").first


def row(visitor, rule):
    return visitor.page.get_by_role("group", name=f"Components by {rule}").locator("label")


def kept(visitor):
    return visitor.page.get_by_role("textbox", name="Kept")


def score(visitor, kind):
    figure = visitor.page.locator(f".score.{kind} strong")
    expect(figure).to_contain_text("%")
    return figure.inner_text()


def test_three_components_by_hand_score_the_same_in_a_new_browser_and_in_python(
    look, arrive, orl, capsys
):
    visitor = look("rankings?task=glasses").click("Clear")
    for number in (9, 2, 5):  # with no pause between them
        box(visitor, number).check()
    expect(kept(visitor)).to_have_value("2, 5, 9")
    visitor.page.wait_for_url("**keep=2_5_9*")
    fold = Lesson(orl.task("glasses")).held_out
    live = training_score(fold, fold.model(Recipe(picked=(2, 5, 9))))
    assert score(visitor, "training") == f"{live.accuracy:.1%}"
    expect(visitor.page.locator(".score.unseen")).to_be_hidden()
    visitor.click("Check on unseen photos").page.wait_for_url("**check=true*")

    other = arrive().open(visitor.link)
    other.page.get_by_text("Python that reproduces this").click()
    exec(other.page.get_by_test_id("stCode").inner_text(), {})
    honest = f"{float(capsys.readouterr().out):.1%}"
    assert score(other, "unseen") == score(visitor, "unseen") == honest

    other.settle().click("Use it on Compare", "link")
    expect(other.page.get_by_role("row", name="Your pick").first).to_contain_text(honest[:-1])
    other.go("Recognise")
    expect(other.card("Your pick")).to_contain_text("3 components")


def test_the_keyboard_back_and_a_change_of_task(look):
    visitor = look("rankings?task=glasses")
    expect(row(visitor, "SVM weight").first).to_have_text("5")
    visitor.page.get_by_role("slider", name="Keep the first by SVM weight").press("ArrowRight")
    expect(kept(visitor)).to_have_value("5, 6, 9, 11")
    visitor.page.wait_for_url("**keep=dpca%3A4*")
    box(visitor, 1).press("ArrowRight")
    visitor.page.keyboard.press("Space")
    visitor.page.wait_for_url("**keep=2_5_6_9_11*")
    visitor.settle().back()
    expect(box(visitor, 2)).not_to_be_checked()

    kept(visitor).fill("7, seven")
    kept(visitor).press("Enter")
    visitor.sees("That cannot be kept")
    assert "keep=dpca%3A4" in visitor.link
    expect(box(visitor, 5)).to_be_checked()
    kept(visitor).fill("200-202")
    kept(visitor).press("Enter")
    visitor.page.wait_for_url("**keep=200-202*")

    visitor.page.locator(".board").evaluate(
        """() => { const animate = Element.prototype.animate;
            Element.prototype.animate = function (...a) {
                window.glided ||= this.matches(".tile"); return animate.apply(this, a); }; }"""
    )
    visitor.settle().choose("Task", "expression")
    expect(row(visitor, "SVM weight").first).to_have_text("9")
    assert visitor.page.evaluate("window.glided")


def test_a_tap_opens_what_was_tapped(look):
    visitor = look("rankings?task=glasses&features=edges", PHONE)
    for number in (2, 3):
        picture(visitor, number).tap()
        heading = visitor.page.get_by_role("heading", name=f"Component {number}", exact=False)
        expect(heading).to_be_in_viewport()
    visitor.click("Later places")
    expect(row(visitor, "Eigenvalue").first).not_to_have_text("1")
    first = row(visitor, "Eigenvalue").first.inner_text()
    expect(row(visitor.reload(), "Eigenvalue").first).to_have_text(first)
    svg = visitor.download("SVG", "Eigenvalue against")
    assert svg.count(b"<image") == 24  # two rows, and what the pick sees

    visitor.follow("ladder?photos=1")
    for bar, title in ((3, "Edges"), (1, "Weights")):
        visitor.tap(visitor.page.locator(".barlayer .point").nth(bar))
        expect(visitor.page.get_by_role("heading", name=title)).to_be_visible()


def test_a_plugin_s_rule_scores_the_same_on_the_pages_in_the_command_and_by_hand(
    arrive, people, tmp_path
):
    plugin = tmp_path / "mine.py"
    plugin.write_text(PLUGIN, "utf-8")
    rows, fold = people.images.reshape(len(people), -1), Lesson(people).held_out
    by_hand = make_pipeline(
        PCA(len(fold.train) - 1, svd_solver="full"),
        SelectKBest(f_classif, k=5),
        KNeighborsClassifier(1),
    ).fit(rows[fold.train], fold.labels)
    accuracy = by_hand.score(rows[fold.test], people.labels[fold.test])

    flags = f"--plugin {plugin.name} --method f-score --components 5 --split held-out --json"
    command = [sys.executable, "-m", "facecore", "evaluate", *flags.split()]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout
    assert json.loads(printed)["accuracy"] == pytest.approx(accuracy)

    with serve(tmp_path, ("facecore", "app", "--plugin", str(plugin))) as (url, _):
        visitor = arrive(url).open("rankings").choose("Second rule", "F-score")
        expect(row(visitor, "F-score").first).to_have_text(str(by_hand[1].scores_.argmax() + 1))
        visitor.page.get_by_role("slider", name="Keep the first by F-score").fill("5")
        visitor.click("Check on unseen photos")
        assert score(visitor, "unseen") == f"{accuracy:.1%}"
        visitor.page.wait_for_url("**check=true*")
        visitor.settle().click("Use it on Compare", "link")
        table = visitor.page.get_by_role("table").first
        expect(table.get_by_role("row", name="F-score")).to_be_visible()
        expect(table.get_by_role("row", name="Your pick")).to_contain_text(f"{100 * accuracy:.1f}")
