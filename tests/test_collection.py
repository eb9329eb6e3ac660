from dataclasses import replace

import numpy as np
import pytest

from facecore.errors import FacecoreError
from facecore.galleries import collection, storage
from facecore.galleries.collection import Collection
from facecore.galleries.gallery import Gallery


def adding(gallery, name):
    return gallery.add([np.full((64, 64), len(gallery), np.uint8)], {"person": name})


def agree(tab, browser):
    """What widgets/store.js does, with a dictionary for IndexedDB."""
    while any(plan := tab.compare({key: held[0] for key, held in browser.items()})):
        for key in plan[1]:
            tab.restore(key, *browser[key])
        for key in plan[0]:
            browser[key] = tab.file(key)
    return {g.title: list(g.classes("person")) for g in tab.galleries.values()}


@pytest.fixture
def two_tabs():
    first, second, browser = Collection(), Collection(), {}
    key = first.change("orl", adding(Gallery.empty("Ours"), "Ada"), "")
    assert agree(first, browser) == agree(second, browser) == {"Ours": ["Ada"]}
    return first, second, browser, key


def test_undo_and_redo_go_several_steps_back_to_the_shared_gallery():
    mine, key, gallery = Collection(), "orl", Gallery.empty()
    for name in "abc":
        gallery = adding(gallery, name)
        key = mine.change(key, gallery, name)
    mine.change(key, None, "closed")
    assert not mine.galleries
    for size in (3, 2, 1):
        mine.undo()
        assert len(mine.galleries[key]) == size
    assert (mine.undo().shown, mine.galleries) == ("orl", {})
    assert [mine.redo().description for _ in range(3)] == list("abc")
    assert mine.galleries[key].digest == gallery.digest


def test_the_steps_of_a_large_gallery_are_few_but_renames_cost_nothing(monkeypatch):
    monkeypatch.setattr(collection, "STEP_BYTES", 5000)
    mine, gallery = Collection(), adding(Gallery.empty(), "a")
    key = mine.change("orl", gallery, "")
    for number in range(30):
        mine.change(key, gallery.relabel([0], "person", str(number)), "")
    assert len(mine.done) == collection.MOST_STEPS
    for _ in range(5):
        mine.change(key, adding(mine.galleries[key], "b"), "")
    assert len(mine.done) == collection.FEWEST_STEPS


def test_an_edit_reaches_the_other_tab_which_cannot_undo_past_it(two_tabs):
    first, second, browser, key = two_tabs
    second.change(key, adding(second.galleries[key], "Bo"), "")
    assert agree(second, browser) == agree(first, browser) == {"Ours": ["Ada", "Bo"]}
    assert first.done == []


def test_edits_in_two_tabs_at_once_are_both_kept(two_tabs):
    first, second, browser, key = two_tabs
    for tab, name in ((first, "Bo"), (second, "Cy")):
        tab.change(key, adding(tab.galleries[key], name), "")
    agree(first, browser)
    both = {"Ours": ["Ada", "Bo"], "Ours (2)": ["Ada", "Cy"]}
    assert agree(second, browser) == agree(first, browser) == both


def test_forgetting_empties_the_browser_and_the_other_tab(two_tabs):
    first, second, browser, _ = two_tabs
    second.forget()
    assert agree(second, browser) == agree(first, browser) == {}
    assert [file for _, file in browser.values()] == [b""]
    assert first.done == second.done == []


def test_a_browser_that_lost_its_storage_gets_the_gallery_again(two_tabs):
    first, _, browser, _ = two_tabs
    browser.clear()
    assert agree(first, browser) == agree(Collection(), browser) == {"Ours": ["Ada"]}


def test_a_file_from_a_newer_version_is_left_as_it_is(monkeypatch):
    with monkeypatch.context() as newer:
        newer.setattr(storage, "VERSION", 99)
        held = {"my-1": ("r", storage.to_bytes(replace(Gallery.empty(), title="Later")))}
    tab, browser = Collection(), dict(held)
    with pytest.raises(FacecoreError, match="Update facecore"):
        agree(tab, browser)
    assert agree(tab, browser) == {}
    assert browser == held
