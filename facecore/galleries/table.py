"""Read the cells of a table as spreadsheets really save it."""

import csv
import io
import itertools
from collections.abc import Iterator

from facecore.errors import FacecoreError
from facecore.galleries.gallery import composed
from facecore.galleries.sources import Entry, in_memory, inside_zip

TABLES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm")
MAX_TABLE = 20 * 1024**2
MAX_ROWS, MAX_CELLS = 250_000, 5_000_000
Lines = list[tuple[int, list[str]]]  # the rows that are not blank, each with its number
UNREADABLE = "\N{REPLACEMENT CHARACTER}"  # stands for a letter that is not UTF-8


def sheets(entry: Entry) -> Iterator[Lines]:
    """Yield each sheet of a workbook, or a text file as each separator would divide it."""
    name = entry.path.name
    if entry.size > MAX_TABLE:
        raise FacecoreError(f"{name} is over the limit of 20 MB.")
    data = entry.content()
    if name.lower().endswith((".xlsx", ".xlsm")):
        yield from _workbook(name, data)
        return
    text = data.decode("utf-8-sig", errors="replace")
    if "\0" in text[:100] and UNREADABLE in text[:100]:
        raise not_utf8(name)
    marks = ",;\t| " if name.lower().endswith(".txt") else ",;\t|"
    for delimiter in [mark for mark in marks if mark in text] or ",":
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True
        )
        try:
            yield _limited(name, ((reader.line_num, row) for row in reader))
        except csv.Error as error:
            raise FacecoreError(f"{name}, line {reader.line_num}: {error}.") from error


def not_utf8(name: str) -> FacecoreError:
    return FacecoreError(f"{name} is not UTF-8 text. Save it as 'CSV UTF-8'.")


def _limited(name: str, rows: Iterator[tuple[int, list[str]]]) -> Lines:
    lines: Lines = []
    cells = 0
    for number, row in rows:
        cells += len(row)
        if len(lines) >= MAX_ROWS or cells > MAX_CELLS:
            raise FacecoreError(f"{name} is over the limit of 250,000 rows or 5 million cells.")
        if any(row := [composed(cell) for cell in row]):
            lines.append((number, row))
    return lines


def _workbook(name: str, data: bytes) -> list[Lines]:
    import openpyxl  # slow to import, and most sets have no workbook

    members = inside_zip(in_memory(name, data))
    if sum(member.size for member in members) > 2 * MAX_TABLE:
        raise FacecoreError(f"Unpacked, {name} is over the limit of 40 MB.")
    for member in members:
        member.content()  # refuses the ways of packing that could unpack to more than they declare
    try:
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        found = []
        for sheet in book.worksheets[:10]:
            sheet.reset_dimensions()  # programs misstate them
            rows = itertools.islice(sheet.iter_rows(values_only=True), MAX_ROWS)
            found.append(_limited(name, enumerate((list(map(as_text, row)) for row in rows), 1)))
    except FacecoreError:
        raise
    except Exception as error:  # openpyxl raises errors of every kind on a damaged file
        raise FacecoreError(f"{name} is damaged or not a workbook.") from error
    return found


def as_text(value: object) -> str:
    """Spell a cell as a spreadsheet shows it: 7, not 7.0."""
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return "" if value is None else f"{value:.12g}" if isinstance(value, float) else str(value)
