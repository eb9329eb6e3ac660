"""Every view, run without a browser: on the smallest galleries, and from links gone wrong."""

import re
from urllib.parse import urlencode

import pytest

from facecore import load_gallery
from facecore.ui import links, prepared, uploads
from facecore.ui.places import PLACES
from tests.helpers import class_folders, written
from tests.reader import Reader


@pytest.fixture
def serve_set(frames, tmp_path, monkeypatch):
    def serve_set(photos, people=("ann", "bo")):
        files = class_folders(frames, photos=photos)
        chosen = {name: data for name, data in files.items() if name.startswith(people)}
        monkeypatch.setattr(prepared, "gallery", load_gallery(written(tmp_path / "set", chosen)))
        return files

    return serve_set


def run(place, link, tray=None):
    return Reader(f"{place.file}?{urlencode(link)}", tray)


def views(place, tray=None):
    """Yield the link and the run of each of the page's tabs."""
    yield {}, (reader := run(place, {}, tray))
    for tabs in reader.app.get("tab_container")[:1]:
        for tab in list(tabs.children.values())[1:]:
            link = {tabs.key: tab.label}
            yield link, run(place, link, tray)


def refusals(reader):
    return re.findall(r"Ignored (\S+?)=", reader.markup)


@pytest.mark.parametrize(
    ("photos", "people"), [(1, ("ann", "bo")), (2, ("ann", "bo")), (4, ("ann", "bo")), (3, ("bo",))]
)
def test_every_view_works_on_the_smallest_galleries(serve_set, photos, people):
    tray, seen = uploads.Tray(), 0
    tray({"name": "new.png"}, serve_set(photos, people)["bo/1.png"])
    for place in (place for place in PLACES if "task" in place.controls):
        for link, reader in views(place, tray):
            assert place.title in [title.value for title in reader.app.title] or reader.app.warning
            assert refusals(reader) == []
            assert not re.search(r"\b(nan|inf)\b", reader.words), (place.file, link)
            seen += 1
    assert seen > len(PLACES)


def test_each_value_that_a_view_cannot_use_is_named(serve_set, monkeypatch):
    serve_set(4)
    asked, read, silent = set(), links.read, []
    monkeypatch.setattr(links, "read", lambda key, *more: asked.add(key) or read(key, *more))
    # A wrong link to a room has a screen of its own, and the studies take no values.
    for place in (place for place in PLACES if place.file not in ("room", "published")):
        read_by_tab = []
        for link, _ in views(place):
            keys = asked - set(link)
            read_by_tab.append(set(asked))
            asked.clear()
            reader = run(place, dict.fromkeys(keys, "9" * 5000) | link)
            assert refusals(reader)
            silent += [(place.file, link, key) for key in keys & asked - set(refusals(reader))]
            asked.clear()
        # What another tab left in the address must not be taken for a misspelling.
        for keys in read_by_tab:
            for other in set().union(*read_by_tab) - keys:
                assert other in links.SHARED or not links.meant_by(other, keys), other
    assert not silent, silent


def test_names_match_loosely_and_a_bad_value_costs_only_itself():
    reader = Reader("break_it?Method=90%25+pca&distance=COSINE&cutoff=0.8&sample=1e400")
    reader.sees("Ignored sample=1e400 in the link: it takes whole numbers from 1 to 120.")
    assert refusals(reader) == ["sample"]
    assert reader.control("selectbox", "Distance").value == "cosine"
    assert reader.control("segmented_control", "Method").value == "pca90"
    assert "80% PCA" in str(reader.app.get("bidi_component")[-1].proto)
    reader.set("segmented_control", "Method", "pca")
    assert urlencode(reader.app.query_params) == "method=pca&distance=COSINE&cutoff=0.8"
    assert refusals(reader) == []
    reader.follow("by_hand?method=&pixels=1_2&example=<b>x</b>&task=age&projector=perhaps")
    assert len(refusals(reader)) == 5
    reader.sees("example=<b>x</b>").sees("nearest to image")


def test_a_misspelt_key_is_named_and_one_in_other_spelling_applies():
    reader = Reader("?metod=pca&Cut-Off=0.8&label=glasses&utm_source=mail&fbclid=x")
    assert refusals(reader) == ["metod"]
    reader.sees("did you mean method?").sees("80% PCA")
    assert reader.control("selectbox", "Task").value == "glasses"


def test_every_download_menu_makes_its_picture(serve_set):
    serve_set(4)
    stills = {}
    for place in (place for place in PLACES if place.file != "published"):
        for _, reader in views(place):
            stills |= reader.app.session_state["figures"].stills
    assert len(stills) > 25
    for exhibit in (still() for still in stills.values()):
        assert exhibit.picture("png", dpi=20).startswith(b"\x89PNG"), exhibit.title
