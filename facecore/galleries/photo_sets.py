"""Survey a source of photo files: which are photos, and what their paths and tables say."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePosixPath

from natsort import natsort_keygen, ns

from facecore.arrays import Pixels
from facecore.errors import FacecoreError
from facecore.galleries import clues
from facecore.galleries.clues import Clue
from facecore.galleries.columns import column_clues
from facecore.galleries.credits import Credit
from facecore.galleries.file_names import EXTENSION, name_clues, name_parts, stem_of
from facecore.galleries.folders import folder_clues, take_out_split, wrapper
from facecore.galleries.gallery import check_room
from facecore.galleries.known_sets import LONDON_INFO, known_set
from facecore.galleries.label_tables import LabelTable, PhotoIndex, read_labels
from facecore.galleries.sources import Entry
from facecore.galleries.survey import SPREADSHEETS, Survey
from facecore.galleries.table import TABLES
from facecore.galleries.task import PERSON
from facecore.galleries.vocabulary import is_split, part_of
from facecore.imaging.decode import check_size, decode

SYSTEM_FILES = ("thumbs.db", "desktop.ini", "deadjoe")
ARCHIVES = (".zip", ".tar", ".gz", ".tgz", ".bz2", ".xz", ".rar", ".7z", ".z")
ARRAY_FILES = (".mat", ".npy", ".npz")
OLD_TABLES = (".xls", ".ods", ".numbers")
DOCUMENTS = tuple(
    f".{kind}"
    for kind in """
        md rst log info pdf doc docx ppt pptx html json xml yml yaml toml cfg ini bib py pyc ipynb
        m r c cpp h java js sh bat exe pkl pickle h5 pt db dat pts asf mp4 mov avi faces url lnk
    """.split()  # noqa: SIM905
)
MOST_TABLES = 200  # some sets have a text file for each photo
_natural = natsort_keygen(alg=ns.IGNORECASE)


def hidden(path: PurePosixPath) -> bool:
    inner = path.parts[1:] or path.parts
    dotted = any(part.startswith((".", "~$")) and part != ".." for part in inner)
    return dotted or "__MACOSX" in path.parts or path.name.casefold() in SYSTEM_FILES


def not_a_photo(path: PurePosixPath) -> str:
    """Say why a file can be passed over unread, or nothing if it may be a photo."""
    name = path.name.casefold()
    if hidden(path):
        return "it is a hidden or system file"
    if name.endswith(ARCHIVES):
        return "it is an archive inside the set, which must be unpacked or imported by itself"
    if name.endswith(OLD_TABLES):
        return "it is a kind of table that is not read, unlike .xlsx and CSV"
    if name.endswith(DOCUMENTS + TABLES + ARRAY_FILES) or name in ("readme", "license", "licence"):
        return "it is not a photo"
    if stem_of(name).endswith("_ambient") and name.startswith("yaleb"):
        return "it is an unlit frame, not a face"
    return ""


def in_natural_order(entries: Sequence[Entry]) -> list[Entry]:
    """2 comes before 10, and "Ada" before "Ada (2)"."""
    keys = {part: _natural(stem_of(part)) for part in {p for e in entries for p in e.path.parts}}
    return sorted(entries, key=lambda e: ([keys[part] for part in e.path.parts], e.path.parts))


def survey_photos(entries: Sequence[Entry]) -> Survey:
    files = in_natural_order(entries)
    reasons = {file.path: reason for file in files if (reason := not_a_photo(file.path))}
    check_room(len(files) - len(reasons), (1, 1))
    reasons |= _unreadable_strays([file for file in files if file.path not in reasons])
    photos = [file for file in files if file.path not in reasons]
    if not photos:
        listed = "".join(f" {path.name}: {why}." for path, why in list(reasons.items())[:3])
        raise FacecoreError(f"There are no photos here.{listed}")
    paths = [photo.path for photo in photos]
    names = [path.name for path in paths]
    folders, parts = take_out_split([path.parts[:-1] for path in paths])
    by_name = list(name_clues(names))
    found = [*(_filled_in(clue, by_name) for clue in folder_clues(folders)), *by_name]

    info = next((file for file in files if file.path.name.casefold() == LONDON_INFO), None)
    if published := known_set(paths, info):
        found.insert(0, published)
        if info and any("gender" in row for row in published.rows):
            del reasons[info.path]
    sure = any(clue.weight >= clues.WORDS for clue in found)
    tables = _label_tables(files, paths, reasons, needed=not sure)
    # Photos that come with a table, even a useless one, are not one person's.
    if tables or any(
        path.name.lower().endswith(SPREADSHEETS) and not hidden(path) for path in reasons
    ):
        found = [
            clue if len(clue.counts) > 1 else replace(clue, weight=clues.UNLIKELY) for clue in found
        ]
    columns, column_parts = column_clues([(t.name, t.columns) for t in tables], len(paths))
    splits = (column_parts, parts, _table_parts(tables, len(paths)), name_parts(names))

    root = wrapper([path.parts[:-1] for path in paths])

    def short(path: PurePosixPath) -> str:
        return "/".join(path.parts[len(root) :] if path.parts[: len(root)] == root else path.parts)

    guessed = "the ZIP does not say which letters its name is in, so they are read as Western"
    return Survey(
        Credit(root[-1] if root else "Imported photos", "", ""),
        list(map(short, paths)),
        [partial(_decode, photo) for photo in photos],
        next(filter(is_split, splits), parts),
        [*columns, *found],
        [row for table in tables for row in table.unmatched]
        + [(short(path), reason) for path, reason in reasons.items()],
        [(short(photo.path), guessed) for photo in photos if photo.guessed],
    )


def _decode(entry: Entry) -> Pixels:
    check_size(entry.size)
    return decode(entry.read())


def _unreadable_strays(files: list[Entry]) -> dict[PurePosixPath, str]:
    """Try the few files with no image extension, so that a stray one cannot mislead a reading."""
    unusual, reasons = [file for file in files if not EXTENSION.search(file.path.name)], {}
    for file in unusual if len(unusual) <= min(50, len(files) - 1) else ():
        try:
            _decode(file)
        except FacecoreError as error:
            reasons[file.path] = str(error)
    return reasons


def _filled_in(folder: Clue, by_name: list[Clue]) -> Clue:
    """A loose "Ada_9.jpg" belongs with the folder Ada, as in a test folder without subfolders."""
    values, names = list(folder.values), {name for name in folder.counts if not name.isdecimal()}
    for clue in by_name if "" in values else ():
        pairs = zip(values, clue.values, strict=True)
        values = [value or (spelled if spelled in names else "") for value, spelled in pairs]
    return replace(folder, values=values)


def _label_tables(
    files: list[Entry],
    paths: list[PurePosixPath],
    reasons: dict[PurePosixPath, str],
    *,
    needed: bool,
) -> list[LabelTable]:
    """Read the tables and update `reasons`. A faulty one is an error if labels are `needed`."""
    candidates = [
        file
        for file in files
        if file.path.name.lower().endswith(TABLES)
        and file.path in reasons
        and not hidden(file.path)
        and "submission" not in file.path.name.lower()  # a competition's form, of dummy labels
    ]
    candidates.sort(key=lambda file: (file.path.suffix.lower() == ".txt", len(file.path.parts)))
    tables, index = [], PhotoIndex(paths if candidates else [])
    for file in candidates[:MOST_TABLES]:
        meant = file.path.name.casefold().startswith(("labels.csv", "labels.xlsx"))
        try:
            table = read_labels(file, index)
        except FacecoreError as error:
            if meant or (needed and file.path.suffix.lower() != ".txt"):
                raise
            reasons[file.path] = str(error).rstrip(".")
            continue
        if table:
            tables.append(table)
            del reasons[file.path]
        elif meant:
            raise FacecoreError(
                f"No column of {file.path.name} names these photos, such as {paths[0].name}. It "
                f"needs a column of file names, and a column such as '{PERSON}'."
            )
        elif file.path.suffix.lower() != ".txt":
            reasons[file.path] = "it is not a photo, and no column of it names the photos"
    return tables


def _table_parts(tables: list[LabelTable], count: int) -> list[str]:
    """The split of train.csv beside test.csv."""
    parts = {at: part for table in tables if (part := part_of(table.name)) for at in table.photos}
    return [parts.get(position, "") for position in range(count)]
