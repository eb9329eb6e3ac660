"""One look for each method, on every page and in every export.

The first colours follow Okabe and Ito and the rest Paul Tol's muted set. Colour never works alone:
each method also has its own dash and marker.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple
from zlib import crc32

BLUE, ORANGE, GREEN, PINK, GREY = "#2F86D1", "#DB8500", "#009E73", "#CC79A7", "#8A8F98"
SKY, VERMILION = "#56B4E9", "#D55E00"


class Look(NamedTuple):
    colour: str
    dash: str
    symbol: str


# Each pattern matches a method's title, and what charts call the ranking behind it.
LOOKS = {
    r"(full )?pca( axis)?|eigenvalue( order)?|energy": Look(BLUE, "solid", "circle"),
    r"\d+% pca": Look(GREEN, "dot", "square"),
    r"dpca( order)?|svm weight": Look(ORANGE, "dash", "diamond"),
    r"weighted dpca": Look(VERMILION, "dashdot", "triangle-down"),
    r"best": Look(PINK, "solid", "star"),
    r"raw pixels": Look(GREY, "longdash", "x"),
    r"fisherfaces|lda( axis| weight)?": Look("#AA4499", "dash", "triangle-up"),
    r"ica": Look(SKY, "dashdot", "cross"),
    r"dct": Look("#999933", "dot", "triangle-left"),
    r"cca fusion": Look("#44AA99", "longdash", "triangle-right"),
    r"kernel svm": Look("#CC6677", "dashdot", "pentagon"),
}
SPARE = [
    Look("#6F63D2", "solid", "hexagon"),
    Look("#A6761D", "dot", "circle-open"),
    Look("#117733", "dashdot", "square-open"),
    Look("#B03A64", "longdash", "diamond-open"),
    Look("#4B7F8C", "dash", "triangle-up-open"),
]


def look(title: str) -> Look:
    """Any other title, such as a plugin's, takes a spare look that depends on it alone."""
    known = (found for name, found in LOOKS.items() if re.fullmatch(name, title.casefold()))
    return next(known, SPARE[crc32(title.encode()) % len(SPARE)])


def method_colour(title: str) -> str:
    return look(title).colour


def looks(titles: Iterable[str]) -> list[Look]:
    """The looks of one chart's curves. Where two would be alike, the later takes a free one."""
    given: list[Look] = []
    for title in titles:
        given.append(next((o for o in (look(title), *SPARE) if o not in given), look(title)))
    return given
