"""What the cards on Recognise say."""

import re

import pytest

from facecore import PRESETS, Fold, Recipe, recognise, work
from facecore.errors import NoRoomError
from facecore.figures.matching import number
from facecore.imaging.decode import decode
from facecore.lesson import Lesson
from facecore.recipe import TITLES
from facecore.training.record import track_record
from facecore.ui.settings import FRONT
from tests.helpers import encode, scene
from tests.reader import Reader


def first_eigenface(reader):
    found = re.search(r'class="tiles basis"><figure><img src="(.*?)"', reader.markup)
    return found and found[1]


def test_looking_at_edges_changes_every_card_and_its_pictures(orl, people, frames):
    photo = encode(scene(frames[123, :, ::-1] // 2))
    reader = Reader().show_photo(photo).sees("this photo because")
    assert reader.texts("headline") == ["This is s13"]
    eigenface = first_eigenface(reader)
    reader.set("segmented_control", "Look at", "hog")
    crop = orl.framing.cut(decode(photo), orl.locate(decode(photo))[0])
    expected = recognise(Fold(people), Recipe(features="hog", selection="dpca"), crop)
    nearest = (
        f"{people.labels[expected.nearest[n]]} {number(expected.distances[n])}" for n in range(3)
    )
    assert " ".join(nearest) in reader.card("DPCA")
    assert first_eigenface(reader) not in (eigenface, None)
    assert "this photo because" not in reader.words
    for page in ("face_space", "break_it"):
        assert f'href="{page}?features=hog"' in reader.markup
        assert reader.go(page).control("segmented_control", "Look at").value == "hog"


def test_a_cards_figure_is_the_methods_record_and_only_where_it_holds(people, frames):
    record, reader = track_record(Lesson(people).held_out, "dpca"), Reader()
    for words in (f"{record.right:.0%} right, {record.unknown:.0%} unknown", "of strangers."):
        assert words in reader.card("DPCA")
    reader.show_photo(encode(scene(frames[5, :, ::-1])))
    assert "Gallery photos only" in reader.card("DPCA")
    reader.choose("Task", "expression").sees("little better than chance")
    assert "%" not in reader.card("DPCA")


def test_a_record_that_lacks_memory_says_so_and_comes_later(frames, monkeypatch):
    def refuse(*_):
        work.note_refusal()
        raise NoRoomError("No room.")

    monkeypatch.setattr("facecore.memo.RETRY_AFTER", 0)
    reader = Reader()
    with monkeypatch.context() as short:
        short.setattr("facecore.ui.cards.track_record", refuse)
        assert "Too little memory" in reader.show_photo(encode(frames[60, :, ::-1])).card("DPCA")
    assert "Known people" in reader.run().card("DPCA")


@pytest.mark.parametrize("method", [name for name in PRESETS if name not in FRONT])
def test_every_preset_gives_a_verdict(method):
    reader = Reader("?task=glasses&method=pixels").choose("Other method", method)
    assert reader.texts("card chosen") == [TITLES[method]]
    assert "glasses" in reader.texts("name")[-1]
    assert (first_eigenface(reader) is None) == (method in ("best", "pixels"))
