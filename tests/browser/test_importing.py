import re

from playwright.sync_api import expect

from facecore.galleries.storage import to_bytes
from tests.helpers import class_folders, encode, imported, written, zipped

PAGE, IMPORT = "gallery?do=open", re.compile("^Import$")


def test_a_folder_is_shown_before_it_is_imported_and_keeps_its_report(arrive, frames, tmp_path):
    visitor = arrive().open(PAGE)
    files = class_folders(frames) | {"load.py": b"print()"}
    visitor.page.locator("input[type=file]").last.set_input_files(written(tmp_path / "set", files))
    visitor.sees("2 people. 6 photos, 3 of each: used whole, as they are, at 92x112")
    expect(visitor.page.locator(".groups img")).to_have_count(6)
    visitor.sees("400 photos at")
    visitor.choose("Framing", "Find and crop faces").type("Working size", "48")
    visitor.click(IMPORT).sees("6 photos at 48×48")
    visitor.sees("load.py")
    visitor.choose("Gallery", "Sample faces (ORL)").sees("400 photos at")
    expect(visitor.page.get_by_text("load.py")).to_have_count(0)
    visitor.choose("Gallery", "set").reload().sees("load.py")


def test_two_likely_readings_are_asked_about(arrive, frames):
    files = {
        f"{name}/{name}{town}/{n}.png": encode(frames[10 * p + 4 * t + n])
        for p, name in enumerate(("Ada", "Bo", "Cy", "Di"))
        for t, town in enumerate(("ville", "stadt"))
        for n in range(3)
    }
    visitor = arrive().open(PAGE).upload({"set.zip": zipped(files)})
    visitor.sees("more than one way")
    expect(visitor.page.get_by_role("button", name=IMPORT)).to_be_disabled()
    visitor.page.get_by_text("4 people: Ada, Bo, Cy…").click()
    visitor.settle().click(IMPORT).click("Browse", "tab")
    expect(visitor.page.locator("figcaption", has_text="Ada")).to_have_count(1)


def test_sources_are_joined_and_a_shared_name_is_reported(arrive, frames):
    saved = to_bytes(imported(class_folders(frames))[0])
    more = zipped(class_folders(frames[100:], ("bo", "cy")))
    visitor = arrive().open(PAGE).upload({"a.faces": saved, "more.zip": more})
    visitor.click("Join 2 sources").sees("it occurs in a and more, taken as one person")
    visitor.sees("12 photos at")
    visitor.page.get_by_text("Join what I upload to").click()
    last = to_bytes(imported(class_folders(frames[200:], ("di", "ed")))[0])
    visitor.settle().upload({"b.faces": last}).click("Join 2 sources").sees("18 photos at")


def test_published_results_sees_what_was_imported(arrive, data, orl):
    visitor = arrive().open(PAGE).upload({"mine.mat": (data / "Yale_64x64.mat").read_bytes()})
    visitor.click(IMPORT).upload({"ar.mat": (data / "myARgender.mat").read_bytes()})
    visitor.click("Published results now uses them", "link").sees("We get 650 of 700")
    visitor.click("DPCA on Yale", "tab").sees("Published 65, ours 65")


def test_compare_starts_on_the_sets_own_split_and_offers_yale_bs_subsets(arrive, frames):
    files = {
        f"{'test' if n == 2 else 'train'}/yaleB0{p}_P00A+0{angle}E+00.png": encode(
            frames[10 * p + n]
        )
        for p in range(1, 5)
        for n, angle in enumerate(("00", "10", "50"))
    }
    visitor = arrive().open(PAGE).upload({"b.zip": zipped(files)})
    visitor.sees("Its own split is kept: 8 train, 4 test.")
    visitor.click(IMPORT).go("Compare")
    assert b",given," in visitor.download("CSV")
    visitor.choose("Split", "Subset 1 against each other").sees("Subset 3 (4 photos), %")
