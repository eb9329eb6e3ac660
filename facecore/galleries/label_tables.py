"""Find the tables that name a source's photos, by what they hold, and match rows to photos."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from facecore.errors import FacecoreError
from facecore.galleries import vocabulary
from facecore.galleries.clues import has_digit
from facecore.galleries.columns import Columns
from facecore.galleries.file_names import EXTENSION, stem_of
from facecore.galleries.gallery import clean, composed, loose
from facecore.galleries.sources import Entry
from facecore.galleries.table import UNREADABLE, Lines, not_utf8, sheets
from facecore.galleries.vocabulary import part_of, words_of

HEADINGS = vocabulary.FILES | vocabulary.PEOPLE | vocabulary.CLASSES
FIRST_ROWS = 200  # a column of files shows itself within these
MOST_UNMATCHED = 500


@dataclass(frozen=True)
class LabelTable:
    name: str
    photos: set[int]  # the positions of those that it names
    columns: Columns
    unmatched: list[tuple[str, str]]


class PhotoIndex:
    """Finds photos by any ending of their path, with any extension or none, in any letter case."""

    def __init__(self, paths: Sequence[PurePosixPath]) -> None:
        self.paths = paths
        self._endings: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for position, path in enumerate(paths):
            folders = tuple(map(loose, path.parts[:-1]))
            for name in set(_spellings(path.name)):
                for start in range(len(folders) + 1):
                    self._endings[*folders[start:], name].append(position)

    def find(self, cell: str) -> tuple[list[int], int]:
        """Return the photos with the longest ending of `cell`, and how many folders it left out."""
        *folders, name = [part for part in re.split(r"[/\\]", cell) if part != "."][-20:] or [""]
        wanted = tuple(map(loose, folders))
        for start in range(len(wanted) + 1):
            for spelling in _spellings(name):
                if found := self._endings.get((*wanted[start:], spelling)):
                    return found, start
        return [], 0


def _spellings(name: str) -> tuple[str, ...]:
    stem = stem_of(loose(name))
    return loose(name), stem, stem.lstrip("0") or stem  # a spreadsheet turns 001 into 1


def read_labels(entry: Entry, index: PhotoIndex) -> LabelTable | None:
    """Return the table's labels, or None if no column of it names these photos."""
    tables = []
    for lines in sheets(entry):
        if (column := _file_column(entry, lines, index)) is not None:
            tables.append((lines, column))
    if not tables:
        return None
    # Of the ways to divide a text, the right one leaves the most cells that are a file's name.
    lines, column = max(
        tables,
        key=lambda t: (sum(bool(index.find(_cell(r, t[1]))[0]) for _, r in t[0]), _wide(t[0])),
    )
    name = entry.path.name
    if any(UNREADABLE in cell for _, cells in lines for cell in cells):
        raise not_utf8(name)
    header, body = _header(name, lines, column, index)
    chosen: dict[int, tuple[int, list[str]]] = {}
    unmatched = []
    matches = [(index.find(_cell(cells, column)), line, cells) for line, cells in body]
    # Rows that give a photo's own folders come first, so that no looser match takes their place.
    for (found, dropped), line, cells in sorted(matches, key=lambda match: match[0][1]):
        where, file = f"{name}, line {line}", _cell(cells, column)
        if found and any(cells[len(header) :]):
            raise FacecoreError(
                f"{where} has more cells than the header. Put quotes round a value that holds the "
                "separator."
            )
        found = _narrowed(found, entry, file, cells, index)
        if len(found) > 1 and not dropped:
            raise FacecoreError(f"{where}: several photos are called '{file}'. Add its folder.")
        if len(found) != 1 or chosen.get(found[0], (dropped,))[0] < dropped:
            unmatched.append((where, f"no photo is called '{file}'"))
            continue
        row = [_cell(cells, at) if at != column and h else "" for at, h in enumerate(header)]
        if list(map(loose, chosen.setdefault(found[0], (dropped, row))[1])) != list(
            map(loose, row)
        ):
            raise FacecoreError(f"{where}: '{file}' has other labels on an earlier line.")
    if (more := len(unmatched) - MOST_UNMATCHED) > 0:
        unmatched[MOST_UNMATCHED:] = [(name, f"{more:,} more rows name no photo")]
    columns = {
        heading: {position: row[at] for position, (_, row) in chosen.items() if row[at]}
        for at, heading in enumerate(header)
        if heading and at != column
    }
    return LabelTable(name, set(chosen), columns, unmatched)


def _cell(cells: list[str], column: int) -> str:
    return cells[column] if column < len(cells) else ""


def _wide(lines: Lines) -> bool:
    return len(lines[len(lines) // 2][1]) > 1


def _file_column(entry: Entry, lines: Lines, index: PhotoIndex) -> int | None:
    likely = {
        at
        for _, cells in lines[:FIRST_ROWS]
        for at, cell in enumerate(cells[:100])
        if EXTENSION.search(cell) or index.find(cell)[0]
    }
    scores = {}
    for column in sorted(likely):
        cells = {_cell(cells, column) for _, cells in lines}
        hits = [(cell, len(found)) for cell in cells if (found := index.find(cell)[0])]
        files = sum(bool(EXTENSION.search(cell)) for cell, _ in hits)
        # A bare word or number is a file's name only if that fits one photo, and many others do.
        count = files or sum(photos == 1 for _, photos in hits)
        many = count >= max(2, min(len(lines), len(index.paths)) / 2)
        if many or (files and entry.path.suffix.lower() != ".txt"):
            headed = any(
                vocabulary.FILES.intersection(words_of(c)) for c in cells - dict(hits).keys()
            )
            scores[column] = (files, headed, count)
    return max(scores, key=lambda column: scores[column], default=None)


def _header(name: str, lines: Lines, column: int, index: PhotoIndex) -> tuple[list[str], Lines]:
    """Return the headings and the rows below them. Titles may come first, or no heading at all."""
    first = next(at for at, (_, cells) in enumerate(lines) if index.find(_cell(cells, column))[0])
    width = max(at for at, cell in enumerate(lines[first][1]) if cell) + 1

    def could_head(cells: list[str]) -> bool:
        file = _cell(cells, column)
        filled = sum(map(bool, cells)) + (not file)
        return filled >= min(2, width) and not has_digit(file) and not EXTENSION.search(file)

    def known(at: int) -> int:
        words = (set(words_of(cell)) for cell in lines[at][1])
        return sum(bool(found) and found <= HEADINGS | vocabulary.NUMBERING for found in words)

    above = [at for at in range(min(first, FIRST_ROWS)) if could_head(lines[at][1])]
    if not above:
        width = max(width, Counter(len(cells) for _, cells in lines).most_common(1)[0][0])
        return ["label" if width == 2 else f"label {at + 1}" for at in range(width)], lines
    at = max(above, key=lambda at: (known(at), sum(map(bool, lines[at][1])), at))
    header = list(map(clean, lines[at][1]))
    folded = list(map(loose, header))
    for heading, count in Counter(filter(None, folded)).items():
        if count > 1:
            raise FacecoreError(f"{name} has two columns called '{heading}'. Rename one.")
    body = [(n, cells) for n, cells in lines[at + 1 :] if list(map(loose, cells)) != folded]
    return header, body


def _narrowed(
    found: list[int], table: Entry, file: str, cells: list[str], index: PhotoIndex
) -> list[int]:
    """Among photos of one name, prefer the one beside the table or in a folder that it mentions."""
    if len(found) < 2:
        return found
    exact = table.path.parent / composed(file).replace("\\", "/")
    mentioned = {clean(cell).casefold() for cell in cells}
    mentioned |= {part_of(text) for text in (*cells, table.path.stem)} - {""}

    def nearness(position: int) -> tuple[bool, bool, int]:
        path = index.paths[position]
        folders = (
            folder.casefold() in mentioned or part_of(folder) in mentioned
            for folder in path.parts[:-1]
        )
        return path == exact, path.is_relative_to(table.path.parent), sum(folders)

    scores = list(map(nearness, found))
    best = max(scores)
    return [position for position, score in zip(found, scores, strict=True) if score == best]
