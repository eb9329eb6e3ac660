"""Read a CSV with an image in each row: in one cell, as FER-2013 has, or a cell a pixel."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from facecore.arrays import Floats
from facecore.errors import FacecoreError
from facecore.galleries.clues import has_digit
from facecore.galleries.gallery import check_room, composed, loose
from facecore.galleries.sources import Entry
from facecore.galleries.stacks import SMALLEST
from facecore.galleries.table import UNREADABLE, not_utf8

LEAST = SMALLEST**2
FIRST_LINES = 12  # room for titles and a header
_NUMBER = re.compile(r"[-+]?\.?\d[\d.]*(e[-+]?\d+)?\s*", re.IGNORECASE)
_BRACKETS = str.maketrans("[],", "   ")
Line = tuple[int, list[str]]


@dataclass(frozen=True)
class PixelRows:
    pixels: Floats  # (n, pixels)
    labels: dict[str, list[str]]
    skipped: list[tuple[str, str]]


def read_pixel_rows(entry: Entry) -> PixelRows | None:
    """Return None if the table's rows are not images."""
    name = entry.path.name
    text = io.TextIOWrapper(io.BytesIO(entry.content()), "utf-8-sig", errors="replace", newline="")
    top = [text.readline(2**22) for _ in range(FIRST_LINES)]
    if "\0" in top[0] and UNREADABLE in top[0]:
        raise not_utf8(name)
    text.seek(0)
    delimiter = max(",;\t|", key=lambda mark: sum(mark in line for line in top) + _many(mark, top))
    # A line is read in pieces, so that an endless one cannot fill the memory.
    reader = csv.reader(
        iter(lambda: text.readline(2**22), ""), delimiter=delimiter, skipinitialspace=True
    )
    try:
        return _parse(name, ((reader.line_num, cells) for cells in reader if any(cells)))
    except csv.Error as error:
        raise FacecoreError(f"{name}, line {reader.line_num}: {error}.") from error


def _many(mark: str, lines: list[str]) -> float:
    """Decimal commas are as many as the semicolons between them, and lose the tie."""
    return 0.5 * (mark != "," and max(line.count(mark) for line in lines) >= LEAST)


def _parse(name: str, lines: Iterator[Line]) -> PixelRows | None:
    top = list(itertools.islice(lines, FIRST_LINES))
    start = next((at for at, (_, cells) in enumerate(top) if _is_image(cells)), None)
    if start is None:
        return None
    first = top[start][1]
    header = next((cells for _, cells in top[:start][::-1] if sum(map(bool, cells)) > 1), [])
    packed = _packed_cell(first)
    headings = _label_headings(header, [cells for _, cells in top[start:]], packed)
    width = max(at for at, cell in enumerate(header or first) if cell) + 1
    width = max(width, (packed or 0) + 1)
    where = [at for at in range(width) if at not in headings]
    rows = []
    for line, cells in itertools.chain(top[start:], lines):
        pixels = np.empty(0, np.float32)
        if len(cells) >= width and not any(cells[width:]):
            numbers = [cells[at] for at in where] if packed is None else _split(cells[packed])
            pixels = _numbers(numbers)
        rows.append((line, pixels, {at: cells[at] for at in headings if at < len(cells)}))
        check_room(len(rows), (len(pixels), 1))
    usual = Counter(len(pixels) for _, pixels, _ in rows if len(pixels)).most_common(1)
    whole = [row for row in rows if usual and len(row[1]) == usual[0][0]]
    if not whole:
        return None
    if any(UNREADABLE in cell for _, _, cells in whole for cell in cells.values()):
        raise not_utf8(name)
    return PixelRows(
        np.array([pixels for _, pixels, _ in whole]),
        {
            h: [composed(cells.get(at, "")) for _, _, cells in whole]
            for at, h in headings.items()
            if h
        },
        [
            (f"{name}, line {line}", f"it is not a row of {usual[0][0]:,} pixels")
            for line, pixels, _ in rows
            if len(pixels) != usual[0][0]
        ],
    )


def _split(cell: str) -> list[str]:
    return cell.translate(_BRACKETS).split()


def _numbers(cells: list[str]) -> Floats:
    """Return no numbers unless every cell is one."""
    try:
        with np.errstate(over="ignore"):
            numbers = np.array(cells, np.float32)
    except ValueError:
        return np.empty(0, np.float32)
    return numbers if np.isfinite(numbers).all() else numbers[:0]


def _packed_cell(cells: list[str]) -> int | None:
    return next((at for at, cell in enumerate(cells) if len(_numbers(_split(cell))) >= LEAST), None)


def _is_image(cells: list[str]) -> bool:
    numbers = _numbers([cell for cell in cells if _NUMBER.fullmatch(cell)])
    counts_up = (np.diff(numbers) == 1).sum() > 0.9 * len(numbers)  # pandas numbers its columns
    return (len(numbers) >= LEAST and not counts_up) or _packed_cell(cells) is not None


def _label_headings(header: list[str], rows: list[list[str]], packed: int | None) -> dict[int, str]:
    """Return the heading of each column that holds no pixel. A blank one is to be ignored."""
    first = rows[0]
    if packed is not None:
        headings = header or ["label"] * len(first)
        return {at: loose(heading) for at, heading in enumerate(headings) if at != packed}
    index = {at: "" for at, cell in enumerate(header) if not cell or cell.startswith("Unnamed")}
    named = {at: loose(cell) for at, cell in enumerate(header) if cell and not has_digit(cell)}
    words = {at: "label" for at, cell in enumerate(first) if not _NUMBER.fullmatch(cell)}
    if named or words or any(cell[:1].isalpha() for cell in header[len(index) :]):
        return (named or words) | index
    # The label is the first or the last column, whichever is less like the pixel beside it.
    ends = _numbers(
        [
            row[at]
            for row in rows
            if len(row) == len(first)
            for at in (len(index), len(index) + 1, -1, -2)
        ]
    )
    jumps = np.abs(np.diff(ends.reshape(-1, 2, 2))).sum(axis=(0, 2))
    return index | {(len(index), len(first) - 1)[int(jumps.argmax())]: "label"}
