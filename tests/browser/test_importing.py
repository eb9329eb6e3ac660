import re

from playwright.sync_api import expect

from tests.helpers import class_folders, encode, written, zipped

PAGE, IMPORT = "gallery?do=open", re.compile("^Import$")


def test_a_folder_is_shown_before_it_is_imported_and_keeps_its_report(arrive, frames, tmp_path):
    visitor = arrive().open(PAGE)
    files = class_folders(frames) | {"load.py": b"print()"}
    visitor.page.locator("input[type=file]").last.set_input_files(written(tmp_path / "set", files))
    visitor.sees("2 people. 6 photos, 3 of each: used whole, as they are, at 92x112")
    expect(visitor.page.locator(".groups img")).to_have_count(6)
    visitor.sees("400 photos at")
    expect(visitor.page.get_by_text("did not arrive")).to_have_count(0)
    visitor.choose("Framing", "Find and crop faces").type("Working size", "48")
    visitor.click(IMPORT).sees("6 photos at 48×48")
    visitor.sees("load.py")
    visitor.choose("Gallery", "Sample faces (ORL)").sees("400 photos at")
    expect(visitor.page.get_by_text("load.py")).to_have_count(0)
    visitor.choose("Gallery", "set").reload().sees("load.py")


def test_files_that_do_not_arrive_are_explained(arrive, frames, tmp_path):
    visitor = arrive().open(PAGE)
    expect(visitor.page.get_by_text("did not arrive")).to_be_hidden()
    visitor.page.route("**/upload_file/**", lambda route: route.fulfill(status=503))
    visitor.upload({"set.zip": b"PK"}).sees("the server has no room for it just now")
    visitor.page.unroute_all()
    visitor.upload({"set.zip": zipped(class_folders(frames))}).sees("6 photos")  # a second try
    expect(visitor.page.get_by_text("did not arrive")).to_have_count(0)

    visitor.click("Cancel").page.route("**/upload_file/**", lambda route: route.abort(), times=1)
    folder = written(tmp_path / "set", class_folders(frames))
    visitor.page.locator("input[type=file]").last.set_input_files(folder)
    visitor.sees(re.compile(r"1 file did not arrive \(\d.png\)"))
    visitor.sees("5 photos")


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
