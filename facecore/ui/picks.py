"""The components chosen on the board, as the link's `keep` holds them.

`5_8_12` and `1-3,7` are components by number, `dpca:3` is the first three of a rule, and `none`
is no component.
"""

import re

from facecore.figures.orders import rule_titles
from facecore.recipe import Recipe
from facecore.ui import links

MOST = 20_000  # more components than any gallery has
FORMS = "it takes component numbers from 1, such as 5, 8, 11-14, or a rule's first few, as dpca:3."


def parse(text: str) -> Recipe | None:
    if links.folded(text) in ("", "none"):
        return None
    if ":" in text:
        rule, _, count = text.rpartition(":")
        first = int(links.number_in(count, 1, MOST, whole=True))
        return Recipe(selection=links.named(rule, rule_titles()), components=first)
    numbers: set[int] = set()
    for run in re.findall(r"[^\s,;_]+", re.sub(r"\s*[-–]\s*", "-", text)):
        ends = re.fullmatch(r"(\d{1,5})(?:-(\d{1,5}))?", run)
        if not ends or not 1 <= int(ends[1]) <= int(ends[2] or ends[1]) <= MOST:
            raise ValueError(FORMS)
        numbers.update(range(int(ends[1]), int(ends[2] or ends[1]) + 1))
    return Recipe(picked=tuple(sorted(numbers)))


def spelled(pick: Recipe | None) -> str:
    if pick is None:
        return "none"
    return "_".join(runs(pick.picked)) if pick.picked else f"{pick.selection}:{pick.components}"


def runs(numbers: tuple[int, ...]) -> list[str]:
    """Write three or more numbers in a row by their ends."""
    groups: list[list[int]] = []
    for number in numbers:
        if groups and groups[-1][-1] == number - 1:
            groups[-1].append(number)
        else:
            groups.append([number])
    return [t for g in groups for t in ([f"{g[0]}-{g[-1]}"] if len(g) > 2 else map(str, g))]


def linked(default: Recipe | None = None) -> Recipe | None:
    return links.read("keep", parse, default)
