"""What a source holds and the ways to read it, found before its photos are imported."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from facecore.arrays import Pixels
from facecore.galleries.clues import Clue
from facecore.galleries.credits import Credit
from facecore.galleries.readings import Reading, weigh

SPREADSHEETS = (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".numbers")


@dataclass(eq=False)
class Survey:
    """`names`, `loaders`, `parts` and the values of each clue run over the same photos."""

    credit: Credit
    names: Sequence[str]
    loaders: Sequence[Callable[[], Pixels]]
    parts: Sequence[str]
    clues: Sequence[Clue]
    skipped: list[tuple[str, str]] = field(default_factory=list)
    flagged: list[tuple[str, str]] = field(default_factory=list)
    matrix: bool = False  # the images come as an array: cropped, and every one kept

    @property
    def remarks(self) -> str:
        """Why the first of the source's tables gave no labels."""
        tables = [row for row in self.skipped if row[0].lower().endswith(SPREADSHEETS)]
        return "".join(f" {name}: {reason}." for name, reason in tables[:2])

    @cached_property
    def readings(self) -> list[Reading]:
        """The likeliest first."""
        return weigh(self.clues, self.loaders)
