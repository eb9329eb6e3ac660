"""A clue is one way to divide a source's photos: by a folder, a part of the name or a column.

Its weight says how likely it is, from the words alone, that it divides them into people.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from facecore.galleries.credits import Credit
from facecore.galleries.gallery import clean, loose

Row = dict[str, str]

# The scale of weights. Looking at the faces moves a weight by about 2 either way.
STATED = 10.0  # a column headed "person"
PUBLISHED = 9.0
PERSON_COLUMN = 8.0
CLASS_COLUMN = 6.0
FOLDER = 5.0
WORDS = 4.6
CODE = 3.6  # a code, or a number that does not end the name
ONE_EACH = 2.6  # words that differ for nearly every photo
ENOUGH = 2.3  # below this a clue is taken only on request
COUNTER = 1.0  # the number that ends a name
UNLIKELY = -1.0
CAPITALS = 0.55  # added for labels that are written like names
LATER = 0.4  # taken off for each likely clue that comes earlier in the path


@dataclass(frozen=True, eq=False)
class Clue:
    """`values` has a label for each photo, blank where the clue gives none."""

    key: str  # such as "folder:1": what `--reading` takes
    description: str  # completes "12 photos read as ..."
    values: Sequence[str]
    weight: float
    label: str = ""  # what to keep it as, if it is not taken for the person
    rows: Sequence[Row] = ()  # a published set's other labels
    credit: Credit | None = None
    likeness: float = 0.0  # what looking at the faces has added to the weight

    @property
    def origin(self) -> str:
        return self.key.partition(":")[0]

    @property
    def by_words(self) -> float:
        return self.weight - self.likeness

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(filter(None, self.values))

    def divides(self, other: "Clue") -> bool:
        """Whether each of its groups lies within one of the other's several."""
        pairs = {pair for pair in zip(self.values, other.values, strict=True) if all(pair)}
        return len(other.counts) > 1 and len(pairs) == len(dict(pairs))

    def agreement(self, other: "Clue") -> float:
        """The share of photos that both clues label which the two put in matching groups."""
        pairs = Counter(pair for pair in zip(self.values, other.values, strict=True) if all(pair))
        matched: tuple[Row, Row] = ({}, {})
        agreed = 0
        for (mine, theirs), count in pairs.most_common():
            if mine not in matched[0] and theirs not in matched[1]:
                matched[0][mine], matched[1][theirs] = theirs, mine
                agreed += count
        return agreed / max(1, pairs.total())


def one_spelling(values: Iterable[str]) -> list[str]:
    """Make "ada_lovelace" and "Ada Lovelace" one label, spelled as it was first."""
    values, first = list(values), dict[str, str]()
    spelled = {
        value: first.setdefault(_plainest(value), clean(value)) for value in dict.fromkeys(values)
    }
    return [spelled[value] for value in values]


def _plainest(label: str) -> str:
    return loose(unicodedata.normalize("NFKC", label).replace("_", " ").replace("’", "'")) or label


def mostly(facts: Iterable[object]) -> bool:
    counts = Counter(map(bool, facts))
    return counts[True] > counts[False]


def capitalised(value: str) -> bool:
    """Whether it is written like a name, as words in a script with no capitals also are."""
    return value[0].isalpha() and not (value[0].islower() or value.isupper() or has_digit(value))


def has_digit(text: str) -> bool:
    return re.search(r"\d", text) is not None


def is_date(text: str) -> bool:
    return bool(re.fullmatch(r"(19|20)\d\d[-_.]?(0\d|1[0-2])[-_.]?[0-3]\d", text))


def crossed(a: Sequence[str], b: Sequence[str]) -> bool:
    """Whether each comes with several values of the other, as people and poses do."""
    return branches(a, b) and branches(b, a)


def branches(outer: Sequence[str], inner: Sequence[str]) -> bool:
    """Whether most values of `outer` come with several values of `inner`."""
    pairs = {pair for pair in zip(outer, inner, strict=True) if all(pair)}
    return mostly(count > 1 for count in Counter(value for value, _ in pairs).values())
