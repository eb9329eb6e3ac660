"""Read a table of labels as spreadsheets really save it."""

import csv
import io
from collections import Counter
from pathlib import PurePosixPath

from facecore.errors import FacecoreError
from facecore.galleries.gallery import clean, composed
from facecore.galleries.sources import Entry

MAX_TABLE = 20 * 1024**2
Row = dict[str, str]


def read_table(entry: Entry, key: str) -> list[tuple[int, Row]]:
    """Return line numbers and rows below the header, which is the first row to hold `key`."""
    name = entry.path.name
    if entry.size > MAX_TABLE:
        raise FacecoreError(f"{name} is over the limit of 20 MB.")
    try:
        text = entry.read().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise FacecoreError(f"{name} is not UTF-8 text. Save it as 'CSV UTF-8'.") from error
    except FacecoreError as error:
        raise FacecoreError(f"{name}: {error}.") from error
    for delimiter in ",;\t|":
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True
        )
        try:
            rows = [(reader.line_num, [composed(cell) for cell in row]) for row in reader]
        except csv.Error as error:
            raise FacecoreError(f"{name}, line {reader.line_num}: {error}.") from error
        for at, (_, cells) in enumerate(rows):
            header = list(map(_loose, cells))
            if key in header:
                return _below(header, rows[at + 1 :], name)
    raise FacecoreError(f"{name} has no column called '{key}'. Add a header row that names it.")


def _loose(text: str) -> str:
    return clean(text).casefold()


def _below(
    header: list[str], rows: list[tuple[int, list[str]]], name: str
) -> list[tuple[int, Row]]:
    for column, count in Counter(filter(None, header)).items():
        if count > 1:
            raise FacecoreError(f"{name} has two columns called '{column}'. Rename one.")
    table = []
    for line, cells in rows:
        if any(cells[len(header) :]):
            raise FacecoreError(
                f"{name}, line {line} has more cells than the header. Put quotes round a value "
                "that holds the separator."
            )
        row = {column: cell for column, cell in zip(header, cells, strict=False) if column and cell}
        if row and list(map(_loose, cells)) != header:
            table.append((line, row))
    return table


def labels_by_file(
    table: Entry, paths: list[PurePosixPath]
) -> tuple[dict[PurePosixPath, Row], list[tuple[str, str]]]:
    """Match each row of labels.csv to a photo; also return the rows that match none.

    A row may give any ending of the path, with or without the extension, in any letter case.
    """
    endings: dict[str, set[PurePosixPath]] = {}
    for path in paths:
        for parts in (path.parts, (*path.parts[:-1], path.stem)):
            for start in range(len(parts)):
                endings.setdefault(_loose("/".join(parts[start:])), set()).add(path)
    labelled: dict[PurePosixPath, Row] = {}
    unmatched = []
    spellings: dict[tuple[str, str], str] = {}
    for line, row in read_table(table, "file"):
        where, file = f"{table.path.name}, line {line}", row.pop("file", "")
        wanted = PurePosixPath(file.replace("\\", "/"))
        matches = endings.get(_loose(str(wanted)), set())
        matches = {table.path.parent / wanted} & matches or matches
        if len(matches) > 1:
            raise FacecoreError(f"{where}: several photos are called '{file}'. Add its folder.")
        if not matches:
            unmatched.append((where, f"no photo is called '{file}'"))
            continue
        # "Smiling" and "smiling" are one class, spelled as it was first.
        row = {
            k: spellings.setdefault((k, _loose(v)), clean(v)) for k, v in row.items() if clean(v)
        }
        if labelled.setdefault(next(iter(matches)), row) != row:
            raise FacecoreError(f"{where}: '{file}' has other labels on an earlier line.")
    return labelled, unmatched
