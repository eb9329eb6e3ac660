"""Weigh a source's clues, and turn each into a reading: a label set for every photo."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from natsort import natsorted

from facecore.arrays import Pixels
from facecore.errors import FacecoreError
from facecore.galleries import clues
from facecore.galleries.clues import Clue, Row
from facecore.galleries.likeness import support
from facecore.galleries.task import PERSON

TIE = 0.5  # a smaller lead than this does not decide
NESTED_TIE = 0.9  # faces can hardly tell people in teams from one person on several days
UNPROVEN_TIE = 2.5  # for an outer folder whose inner ones have not been seen to look alike
CLEAR = 3.5  # with this lead the faces are not consulted
MOST_RIVALS = 4
MOST_CONDITIONS = 20
NO_LABELS = (
    "No photo has a label that clearly names a person. Put each person in a folder of their own, "
    "or add a table with a column of file names and a column of people."
)


class UnsureError(FacecoreError):
    """No reading is clearly right. The message lists those that the user can ask for."""


@dataclass(frozen=True, eq=False)
class Reading:
    """One clue taken for the person, with the `others` that describe a photo besides."""

    clue: Clue
    others: Sequence[Clue]

    @property
    def key(self) -> str:
        return self.clue.key

    @property
    def description(self) -> str:
        return self.clue.description

    @cached_property
    def rows(self) -> list[Row]:
        """Each photo's labels. One that a clue from its path does not label gets none at all."""
        rows = []
        for at, person in enumerate(self.clue.values):
            row = {PERSON: person} if person else {}
            row |= self.clue.rows[at] if self.clue.rows else {}
            for other in self.others:
                counts = person or other.origin == "column" or not self.clue.counts
                if counts and other.values[at]:
                    row.setdefault(other.label, other.values[at])
            rows.append(row)
        return rows

    @property
    def main(self) -> Clue:
        """The clue to show the reading by."""
        return self.clue if self.clue.counts else self.others[0]

    def outline(self) -> str:
        """Such as "4 people: Ada, Bo, Cy…"."""
        names = natsorted(self.main.counts)
        nouns = ("person", "people") if self.clue.counts else ("class", "classes")
        listed = ", ".join(names[:3]) + "…" * (len(names) > 3)
        return f"{len(names):,} {nouns[len(names) > 1]}: {listed}"


def weigh(found: Sequence[Clue], loaders: Sequence[Callable[[], Pixels]]) -> list[Reading]:
    """Return a reading for each distinct clue, the likeliest first."""
    ranked = sorted((_with_support(clue, found) for clue in _unrepeated(found)), key=_unlikeliness)
    rivals: list[Clue] = []
    for clue in ranked:
        close = clue.weight >= clues.COUNTER - 0.5 and clue.weight > ranked[0].weight - CLEAR
        if close and len(rivals) < MOST_RIVALS and not any(_same(clue, r) for r in rivals):
            rivals.append(clue)
    # A code or a number alone may be a date, a camera or an age, so it too must show people.
    if len(rivals) > 1 or any(r.origin == "name" and r.weight < clues.WORDS for r in rivals):
        changes = list(zip(rivals, support(rivals, loaders), strict=True))
        for at, clue in enumerate(ranked):
            change = next((change for rival, change in changes if _same(clue, rival)), -2.0)
            ranked[at] = replace(clue, weight=clue.weight + change, likeness=change)
    described = [clue for clue in found if clue.label]
    if telling := [clue for clue in described if len(clue.counts) > 1 or clue.origin == "column"]:
        labels = ", ".join(dict.fromkeys(clue.label for clue in telling[:3]))
        blank = [""] * len(loaders)
        ranked.append(
            Clue("no-person", f"classes of {labels}, with no people", blank, clues.ENOUGH)
        )
    ranked.sort(key=_unlikeliness)
    return [
        Reading(clue, _others(clue, found) if clue.counts else telling)
        for clue in ranked
        if len(clue.counts) > 1 or not clue.label or clue.origin == "column"
    ]


def likeliest(readings: Sequence[Reading]) -> list[Reading]:
    """Return the one reading that the evidence supports; or none; or those that it leaves tied."""
    if not readings or readings[0].clue.weight < clues.ENOUGH:
        return []
    best = readings[0].clue
    if best.origin == "name" and best.by_words < clues.WORDS and best.likeness < -0.5:
        return []
    tied = [readings[0]]
    for other in readings[1:]:
        if _rivals(best, other.clue) and not any(_same(other.clue, r.clue) for r in tied):
            tied.append(other)
    return tied


def _rivals(best: Clue, other: Clue) -> bool:
    """Whether `other` is too near the best clue to be passed over in silence."""
    if not (best.counts and other.counts):
        return False
    # The order of a name's parts is only a custom, which the faces may speak against.
    customary = best.origin == "name" and (best.likeness < 1 or best.by_words < clues.WORDS)
    if customary and other.likeness > max(0, best.likeness + 1):
        return True
    tie = NESTED_TIE if best.divides(other) or other.divides(best) else TIE
    if other.divides(best) and best.likeness < 0.5 and other.by_words >= clues.WORDS:
        tie = UNPROVEN_TIE
    return best.weight - other.weight < tie and (
        other.weight >= clues.ENOUGH or tie == UNPROVEN_TIE
    )


def distinct(readings: Sequence[Reading]) -> list[Reading]:
    """Leave out each reading that names the photos just as a likelier one does."""
    first: dict[tuple[str, ...], Reading] = {}
    for reading in readings:
        first.setdefault(tuple(reading.clue.values), reading)
    return list(first.values())


def choose(readings: Sequence[Reading], key: str, remarks: str = "") -> Reading:
    """Return the reading called `key`, or for "auto" the likeliest. `remarks` may say why not."""
    if key == "auto":
        chosen = likeliest(readings)
    else:
        chosen = [reading for reading in readings if reading.key.casefold() == key.casefold()]
    if len(chosen) == 1:
        return chosen[0]
    if key != "auto":
        cause = f"There is no reading '{key}' of these photos."
    elif chosen:
        cause = "The photos can be read in more than one way."
    else:
        cause = NO_LABELS + remarks
    offers = "".join(
        f"\n  {r.key}: {r.description}; {r.outline()}" for r in chosen or distinct(readings)
    )
    how = " Choose with --reading, or reading= in Python:" if offers else ""
    raise UnsureError(f"{cause}{how}{offers}")


def _unlikeliness(clue: Clue) -> float:
    return -clue.weight


def _same(a: Clue, b: Clue) -> bool:
    """Whether they make the same groups, but for a few mistyped names."""
    return a.key == b.key or a.agreement(b) >= 0.9


def _unrepeated(found: Sequence[Clue]) -> list[Clue]:
    """Of the parts of a name that make the very same groups, keep the first."""
    kept: dict[object, Clue] = {}
    for clue in found:
        numbers = {"": 0}
        groups = tuple(numbers.setdefault(value, len(numbers)) for value in clue.values)
        alike = groups if clue.origin == "name" and not clue.label else tuple(clue.values)
        key = (alike, clue.key if clue.origin == "column" else clue.origin)
        first = kept.setdefault(key, clue)
        # Words say more than the number beside them, but a letter says less.
        if clue.weight > first.weight and first.weight < clues.ENOUGH:
            kept[key] = clue
        elif clue.weight > first.weight:
            kept[key] = replace(first, weight=clue.weight)
    return list(kept.values())


def _with_support(clue: Clue, found: Sequence[Clue]) -> Clue:
    """Add for a clue from elsewhere that agrees, and take off for the photos left unlabelled."""
    others = [other for other in found if other is not clue and other.weight >= clues.ENOUGH]
    if clue.weight < clues.ENOUGH:
        return clue
    if clue.weight < clues.CODE and len(clue.counts) == 1:  # one person, unless anything says more
        outweighed = any(other.weight >= clues.CODE for other in others)
        return replace(clue, weight=clues.UNLIKELY) if outweighed else clue
    seconded = any(other.origin != clue.origin and _same(clue, other) for other in others)
    unlabelled = 1 - clue.counts.total() / len(clue.values)
    return replace(clue, weight=clue.weight + 2 * seconded - 2.2 * unlabelled)


def _others(person: Clue, found: Sequence[Clue]) -> list[Clue]:
    """The clues to keep as further labels: columns, attributes, and a code that crosses people."""
    others = [
        clue
        for clue in found
        if clue.label
        and clue.key != person.key
        and (clue.origin == "column" or not person.credit)
        # A class column that only numbers the people says nothing more.
        and not (clue.weight >= clues.ENOUGH and clue.agreement(person) == 1)
    ]
    if person.origin == "name":
        conditions = (
            replace(clue, label="condition")
            for clue in found
            if clue.key in ("name:last-word", "name:later-words")
            and len(clue.counts) <= MOST_CONDITIONS
            and clues.crossed(clue.values, person.values)
        )
        others += list(conditions)[:1]
    return sorted(others, key=lambda clue: clue.origin != "column")
