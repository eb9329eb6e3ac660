"""Importing, editing and downloading on the Gallery page, and what the other pages make of it."""

import pytest

from facecore.galleries.gallery import Gallery
from facecore.galleries.storage import from_bytes, to_bytes
from facecore.ui.places import PLACES
from tests.helpers import class_folders, encode, imported, with_counts, zipped
from tests.mirror import mirror
from tests.reader import Reader

PAGE = "gallery?do=open"


def test_two_likely_readings_are_asked_about(frames):
    files = {
        f"{name}/{name}{town}/{n}.png": encode(frames[10 * p + 4 * t + n])
        for p, name in enumerate(("Ada", "Bo", "Cy", "Di"))
        for t, town in enumerate(("ville", "stadt"))
        for n in range(3)
    }
    reader = Reader(PAGE).upload({"set.zip": zipped(files)}).sees("more than one way")
    assert reader.control("button", "Import").disabled
    readings = reader.control("radio", "Read it as").options
    reader.set("radio", "Read it as", readings.index("4 people: Ada, Bo, Cy…"))
    assert reader.click("Import").go("gallery").words.count("Ada 6 photos") == 1


def test_sources_are_joined_and_a_shared_name_is_reported(frames):
    saved = to_bytes(imported(class_folders(frames))[0])
    more = zipped(class_folders(frames[100:], ("bo", "cy")))
    reader = Reader(PAGE).upload({"a.faces": saved, "more.zip": more})
    reader.click("Join 2 sources").sees("it occurs in a and more, taken as one person")
    reader.sees("12 photos at").set("toggle", "Join what I upload to", True)
    last = to_bytes(imported(class_folders(frames[200:], ("di", "ed")))[0])
    reader.upload({"b.faces": last}).click("Join 2 sources").sees("18 photos at")


def test_published_results_sees_what_was_imported(data):
    reader = Reader(PAGE).upload({"mine.mat": (data / "Yale_64x64.mat").read_bytes()})
    reader.click("Import").upload({"ar.mat": (data / "myARgender.mat").read_bytes()})
    link = reader.control("page_link", "Published results now uses them").proto
    reader.follow(f"{link.page}?{link.query_string}").sees("We get 650 of 700")
    reader.go("published").sees("Published 65, ours 65")


def test_edits_survive_a_failed_import_and_switching_galleries(frames):
    files = class_folders(frames) | {"ann/.DS_Store": b"x"}
    reader = Reader(PAGE).upload({"set.zip": zipped(files)}).click("Import")
    reader.sees("hidden or system").go("gallery")
    reader.choose("Open a", "ann").type("New name", "Anna").click("Rename")
    reader.choose("Open a", "bo").set("multiselect", "Photos to change", [3])
    reader.type("New name", "Cy").click("Relabel")
    reader.choose("Open a", "bo").click("Remove 2").sees("4 photos at")
    reader.click("Undo").sees("6 photos at")
    reader.go("gallery", do="open").upload({"bad.zip": b"PK no"}).sees("Nothing was imported")
    mine = reader.control("selectbox", "Gallery").value
    reader.choose("Gallery", "orl").sees("400 photos at")
    gallery = from_bytes(to_bytes(reader.choose("Gallery", mine).gallery))
    assert gallery.classes("person") == {"Anna": [0, 1, 2], "Cy": [3], "bo": [4, 5]}


def test_a_download_fails_helpfully_then_works(data, monkeypatch):
    def download():
        reader.app.button("download-yale64").click()
        return reader.run()

    reader, offered = Reader("gallery?do=Research+sets").sees("may not be redistributed"), {}
    with mirror(offered) as site:
        monkeypatch.setenv("FACECORE_MIRROR", site)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        download().sees("the server answered 404. Get it from")
        offered["Yale_64x64.mat"] = (data / "Yale_64x64.mat").read_bytes()
        download().sees("165 photos at 64×64")
    reader.go("published").sees("Published 65, ours 65")


def test_two_imported_people_are_told_apart_and_a_stranger_is_not_named(frames):
    files = class_folders(frames, photos=5)
    unseen = files.pop("bo/1.png")
    reader = Reader(PAGE).upload({"two.zip": zipped(files)}).click("Import").go("recognise")
    assert "components bo " in reader.show_photo(unseen).card("DPCA")
    (headline,) = reader.show_photo(encode(frames[333])).texts("headline")
    assert headline.startswith(("Not sure", "Nobody I know"))


def test_every_page_copes_with_a_gallery_of_one_photo(orl, frames):
    one = Gallery.empty().add(orl.images[:1], {"person": "Ada"})
    reader = Reader(PAGE).upload({"one.faces": to_bytes(one)}).show_photo(encode(frames[1]))
    for place in (place for place in PLACES if "gallery" in place.controls):
        assert len(reader.go(place.file).gallery) == 1  # and `go` fails on an error box


@pytest.mark.parametrize("page", ["compare", "rankings"])
def test_the_advice_to_save_a_gallery_comes_only_with_its_python(orl, page):
    def advice(app):
        return [caption for caption in app.caption if "Save the gallery first" in caption.value]

    reader = Reader(PAGE).upload({"mine.faces": to_bytes(with_counts(orl, 4, 4, 4))})
    assert not advice(reader.go(page).app)
    box = reader.go(page, python="true").control("expander", "Python that reproduces this")
    assert advice(box)
    assert "gallery.faces" in box.code[0].value
