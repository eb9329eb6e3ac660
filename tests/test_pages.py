"""Every view, run without a browser: on the smallest galleries, and from links gone wrong."""

import re

import pytest
from streamlit.testing.v1 import AppTest

from facecore import load_gallery
from facecore.ui import hands_on, links, markup, prepared, uploads
from facecore.ui.places import PLACES
from facecore.ui.server import SHELL
from tests.helpers import class_folders, written


@pytest.fixture(autouse=True)
def no_packaged_components(monkeypatch):
    """Each run would search every installed package for them, which is half of its time."""
    monkeypatch.setattr("streamlit.components.v2.manifest_scanner.scan_component_manifests", list)


@pytest.fixture
def serve_set(frames, tmp_path, monkeypatch):
    def serve_set(photos, people=("ann", "bo")):
        files = class_folders(frames, photos=photos)
        chosen = {name: data for name, data in files.items() if name.startswith(people)}
        monkeypatch.setattr(prepared, "gallery", load_gallery(written(tmp_path / "set", chosen)))
        return files

    return serve_set


def run(place, link, tray=None):
    hands_on.component.cache_clear()  # each run has a new runtime to register with
    app = AppTest.from_file(SHELL, default_timeout=120).switch_page(str(markup.page(place.file)))
    app.query_params.update(link)
    app.session_state["tray"] = tray or uploads.Tray()
    assert not app.run().exception, (place.file, link, app.exception[0].stack_trace)
    return app


def views(place, tray=None):
    """Yield the link and the run of each of the page's tabs."""
    yield {}, (app := run(place, {}, tray))
    for tabs in app.get("tab_container")[:1]:
        for tab in list(tabs.children.values())[1:]:
            link = {tabs.key: tab.label}
            yield link, run(place, link, tray)


def words(app):
    blocks = (node.proto.body for node in app.get("html") if 'class="fc' in node.proto.body)
    return re.sub(r"<.*?>", " ", " ".join(blocks))


def refusals(app):
    return re.findall(r"Ignored (\w+)=", " ".join(node.proto.body for node in app.get("html")))


@pytest.mark.parametrize(
    ("photos", "people"), [(1, ("ann", "bo")), (2, ("ann", "bo")), (4, ("ann", "bo")), (3, ("bo",))]
)
def test_every_view_works_on_the_smallest_galleries(serve_set, photos, people):
    tray, seen = uploads.Tray(), 0
    tray({"name": "new.png"}, serve_set(photos, people)["bo/1.png"])
    for place in (place for place in PLACES if "task" in place.controls):
        for link, app in views(place, tray):
            assert place.title in [title.value for title in app.title] or app.warning
            assert refusals(app) == []
            assert not re.search(r"\b(nan|inf)\b", words(app)), (place.file, link)
            seen += 1
    assert seen > len(PLACES)


def test_each_value_that_a_view_cannot_use_is_named(serve_set, monkeypatch):
    serve_set(4)
    asked, read, silent = set(), links.read, []
    monkeypatch.setattr(links, "read", lambda key, *more: asked.add(key) or read(key, *more))
    # A wrong link to a room has a screen of its own, and the studies take no values.
    for place in (place for place in PLACES if place.file not in ("room", "published")):
        for link, _ in views(place):
            keys = asked - set(link)
            asked.clear()
            app = run(place, dict.fromkeys(keys, "9" * 5000) | link)
            assert refusals(app)
            silent += [(place.file, link, key) for key in keys & asked - set(refusals(app))]
            asked.clear()
    assert not silent, silent


def test_every_download_menu_makes_its_picture(serve_set):
    serve_set(4)
    stills = {}
    for place in (place for place in PLACES if place.file != "published"):
        for _, app in views(place):
            stills |= app.session_state["figures"].stills
    assert len(stills) > 25
    for exhibit in (still() for still in stills.values()):
        assert exhibit.picture("png", dpi=20).startswith(b"\x89PNG"), exhibit.title
