"""The board on the page. Its script asks for scores directly, and only then changes the link."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from facecore.arrays import Pixels
from facecore.errors import DeclinedError, FacecoreError
from facecore.experiments.picking import Score, python_line, training_score, unseen_score
from facecore.figures import board
from facecore.figures.colours import looks
from facecore.figures.exhibit import Exhibit, data_uri
from facecore.figures.orders import ranked, rule_title
from facecore.recipe import Recipe
from facecore.training.fold import Fold
from facecore.ui import galleries, hands_on, inbox, links, markup, picks
from facecore.ui.settings import Settings

OPENING_COUNT = 3
MOST_FACES = 100  # in one request
STOPS = (*range(21), 25, 30, 40, 50, 70, 100, 150, 200, 300, 500, 700, 1000, 1500, 2000, 5000)


@dataclass(frozen=True)
class Bench:
    """Answers the script's questions about one fold and one photo."""

    settings: Settings
    fold: Fold
    image: Pixels

    def __call__(self, query: Mapping[str, str], body: bytes) -> Any:
        try:
            if "faces" in query:
                return self.faces(query["faces"])
            return self.answer(picks.parse(query.get("keep", "")), query.get("check") == "true")
        except FacecoreError:
            raise
        except ValueError as error:
            raise FacecoreError(f"That cannot be kept: {error}") from None

    @property
    def count(self) -> int:
        return self.fold.eigenspace(Recipe(features=self.settings.features)).size

    def faces(self, numbers: str) -> dict[int, str]:
        wanted = [int(number) for number in numbers.split(",")[:MOST_FACES]]
        return {
            n: data_uri(board.eigenface(self.fold, n - 1, self.settings.features))
            for n in wanted
            if 1 <= n <= self.count
        }

    def answer(self, pick: Recipe | None, check: bool) -> dict[str, Any]:
        if pick is None:
            return {"keep": picks.spelled(pick), "kept": [], "typed": "", "tiles": []}
        recipe = self.settings.applied_to(pick)
        model = self.fold.model(recipe, keep=False)
        kept = tuple(sorted((self.fold.selector(recipe).selected_ + 1).tolist()))
        tiles = board.outcome(self.fold, model, self.image).tiles
        return {
            "keep": picks.spelled(pick),
            "kept": kept,
            "typed": ", ".join(picks.runs(kept)),
            "notes": " ".join(model.notes),
            "training": _worded(training_score(self.fold, model)),
            "unseen": _worded(unseen_score(self.fold, model)) if check else None,
            "tiles": [{**vars(tile), "image": data_uri(tile.image)} for tile in tiles],
        }


def _worded(score: Score | None) -> dict[str, str] | None:
    return score and {
        "accuracy": f"{score.accuracy:.1%}",
        "detail": "{:.0%}–{:.0%} on {:,} photos".format(*score.interval, score.photos),
        "guess": f"Guessing: {score.guess:.0%}",
    }


def draw(settings: Settings, image: Pixels, rules: tuple[str, str], chosen: int) -> Recipe | None:
    """Draw the two rows and the scores of the pick, and return the pick."""
    bench = Bench(settings, settings.lesson.held_out, image)
    fold, features, count = bench.fold, settings.features, bench.count
    pick = picks.linked(Recipe(selection=rules[1], components=min(OPENING_COUNT, count)))

    def still() -> Exhibit:
        drawn = board.board(fold, rules, features)
        if pick is None:
            return drawn
        model = fold.model(settings.applied_to(pick), keep=False)
        return replace(drawn, tiles=board.outcome(fold, model, image).tiles)

    def changed() -> None:
        change = st.session_state["piece-board"].change
        st.session_state["board turn"] = change["turn"]
        links.write(**{key: change.get(key) for key in ("keep", "check", "component", "place")})

    markup.show(board.what_moved(fold, rules, features), still=still)
    titles = [rule_title(rule) for rule in rules]
    data = {
        "address": inbox.address("board", bench, megabytes=0),
        "rows": [
            {**_row(settings, fold, rule), "title": title, "colour": look.colour}
            for rule, title, look in zip(rules, titles, looks(titles), strict=True)
        ],
        # The script asks again for its pictures, or its scores, when one of these changes.
        "space": str(hash((settings.gallery.digest, fold, features))),
        "question": str(hash((settings.distance, image.tobytes()))),
        "canCheck": len(fold.test) > 0,
        "turn": st.session_state.get("board turn", 0),
        "view": {
            "keep": picks.spelled(pick),
            "check": links.flag("check"),
            "component": chosen + 1,
            "place": links.whole("place", 1, count, 1),
        },
        "linked": {key: links.read(key, bool, False) for key in ("keep", "component")},
    }
    piece = hands_on.component("board", "server.js", "board-rows.js", "board.css")
    piece(key="piece-board", data=data, on_change_change=changed)
    return pick


def _row(settings: Settings, fold: Fold, rule: str) -> dict[str, Any]:
    order = ranked(fold, rule, settings.features).ranking_
    try:
        own = len(fold.selector(settings.applied_to(Recipe(selection=rule))).selected_)
    except DeclinedError:  # a plugin's weights may be negative, and so have no cut-off
        own = None
    stops = sorted({*(k for k in STOPS if k < len(order)), own or 0, len(order)})
    return {"rule": rule, "order": (order + 1).tolist(), "stops": stops, "own": own}


def take_away(settings: Settings, pick: Recipe) -> None:
    """The pick's links to other pages, and its line of Python."""

    def write() -> str:
        source = galleries.source_in_python(settings.source)
        return python_line(source, settings.label, settings.applied_to(pick))

    values = {"keep": picks.spelled(pick), "method": None}
    has_unseen = len(settings.lesson.held_out.test) > 0
    with st.container(horizontal=True, gap="small"):
        markup.link("recognise", "Use it on Recognise", icon=":material/face:", **values)
        if has_unseen:
            icon = ":material/table:"
            markup.link("compare", "Use it on Compare", icon=icon, split="held-out", **values)
    if has_unseen:
        markup.python(write)
