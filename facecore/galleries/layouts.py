"""Work out each photo's labels from the names of its file and folders."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from natsort import natsorted, ns

from facecore.errors import FacecoreError
from facecore.galleries import credits
from facecore.galleries.credits import Credit
from facecore.galleries.gallery import MAX_PHOTOS, TOO_MANY, clean
from facecore.galleries.sources import Entry
from facecore.galleries.table import Row, labels_by_file, read_table
from facecore.galleries.task import PERSON

SYSTEM_FILES = ("thumbs.db", "desktop.ini", "deadjoe")
DOCUMENTS = (".txt", ".md", ".csv", ".log", ".info", ".pdf", ".json", ".xlsx", ".zip", ".faces")
SPLIT_FOLDERS = {"train", "training", "test", "testing", "val", "valid", "validation"}
YALE_EXPRESSIONS = ("normal", "happy", "surprised", "sleepy")
YALE_LIGHTS = {
    "normal": "normal",
    "centerlight": "centre",
    "leftlight": "left",
    "rightlight": "right",
}


@dataclass
class Layout:
    """The photos of a source in natural order, with their labels, and what was left out."""

    kind: str
    credit: Credit
    photos: list[tuple[Entry, str, Row]] = field(default_factory=list)  # file, name, labels
    skipped: list[tuple[str, str]] = field(default_factory=list)  # name, reason


def yale_labels(person: str, condition: str) -> Row:
    """Label a Yale photo, adding the thesis's two four-class tasks where it is part of them."""
    labels = {PERSON: person, "condition": condition}
    if condition in YALE_EXPRESSIONS:
        labels["expression"] = condition
    if condition in YALE_LIGHTS:
        labels["lighting"] = YALE_LIGHTS[condition]
    return labels


def _yale(name: re.Match[str]) -> Row:
    # The publisher's ZIP calls subject01.centerlight "subject01.gif".
    return yale_labels(name[1].lower(), (name[2] or "centerlight").lower())


def _person(name: re.Match[str]) -> Row:
    return {PERSON: name[1]}


def _ar(name: re.Match[str]) -> Row:
    letter, condition = name[1].upper(), int(name[3])
    pose = (condition - 1) % 13 + 1  # the second session repeats the first 13
    return {
        PERSON: f"{letter}-{name[2]}",
        "gender": "male" if letter == "M" else "female",
        "condition": str(condition),
        "occlusion": "none" if pose <= 7 else "sunglasses" if pose <= 10 else "scarf",
    }


def _london(name: re.Match[str]) -> Row:
    return {PERSON: name[1], "expression": "neutral" if name[2] == "03" else "smiling"}


_CONDITIONS = (
    "centerlight|glasses|happy|leftlight|noglasses|normal|rightlight|sad|sleepy|surprised|wink"
)
# The credit, the ending of a photo's path, and the labels that it spells.
PUBLISHED: list[tuple[Credit, str, Callable[[re.Match[str]], Row]]] = [
    (credits.YALE, rf"(subject\d\d)(?:\.({_CONDITIONS})(?:\.\w+)?|\.gif)", _yale),
    (credits.YALE_B, r"(yaleB\d\d)_P00A[+-]\d+E[+-]\d+\.(?:pgm|png|jpg)", _person),
    (credits.AR, r"([MW])-(\d{3})-(\d\d?)\.\w+", _ar),
    (credits.LONDON, r"(\d{3})_(03|08)\.jpe?g", _london),
    (credits.ORL, r"(s\d\d?)/(?:\d|10)\.pgm", _person),
]


def read_layout(entries: list[Entry]) -> Layout:
    """Recognise labels.csv, a published set or a folder per class, in that order."""
    files = natsorted(entries, key=lambda entry: entry.path.parts, alg=ns.IGNORECASE)
    reasons = {file.path: reason for file in files if (reason := not_a_photo(file.path))}
    photos = [file for file in files if file.path not in reasons]
    if len(photos) > MAX_PHOTOS:
        raise FacecoreError(TOO_MANY)
    if not photos:
        raise FacecoreError("There are no photos here.")
    paths = [photo.path for photo in photos]
    tables = {f.path.name.casefold(): f for f in files[::-1] if "__MACOSX" not in f.path.parts}
    if sum(file.path.name.casefold() == "labels.csv" for file in files) > 1:
        raise FacecoreError("There is more than one labels.csv. Join them into one.")

    root = _common_folder(paths)
    layout = Layout("a folder per class", Credit(root[-1] if root else "Imported photos", "", ""))
    labels, unlabelled = _by_folder(paths, root), "it is not inside a class's folder"
    if table := tables.get("labels.csv"):
        labels, layout.skipped = labels_by_file(table, paths)
        layout.kind, unlabelled = "labels.csv", "labels.csv gives it no label"
        del reasons[table.path]
    elif published := _published(paths):
        layout.credit, labels = published
        layout.kind, unlabelled = layout.credit.title, "it is not one of the set's faces"
        if layout.credit == credits.LONDON and (info := tables.get("london_info.csv")):
            _add_genders(labels, info)
            del reasons[info.path]
        if layout.credit == credits.YALE:
            photos.sort(key=lambda photo: list(labels.get(photo.path, {}).values())[:2])
    if not any(labels.values()):
        raise FacecoreError(
            "No photo has a label. Put each class in a folder of its own, or add a labels.csv "
            "with a 'file' column that names the photos and a column for each label."
        )

    def short(path: PurePosixPath) -> str:
        return "/".join(path.parts[len(root) :] if path.parts[: len(root)] == root else path.parts)

    for photo in photos:
        if labels.get(photo.path):
            layout.photos.append((photo, short(photo.path), labels[photo.path]))
        else:
            reasons[photo.path] = unlabelled
    layout.skipped += [(short(path), reason) for path, reason in reasons.items()]
    return layout


def not_a_photo(path: PurePosixPath) -> str:
    """Say why a file can be passed over unread, or nothing if it may be a photo."""
    name = path.name.casefold()
    hidden = any(part.startswith(".") and part != ".." for part in path.parts[1:] or path.parts)
    if hidden or "__MACOSX" in path.parts or name in SYSTEM_FILES:
        return "it is a hidden or system file"
    if name.endswith(DOCUMENTS) or name in ("readme", "license", "licence"):
        return "it is not a photo"
    if name.endswith("_ambient.pgm"):
        return "it is an unlit frame, not a face"
    return ""


def _common_folder(paths: list[PurePosixPath]) -> tuple[str, ...]:
    """The wrapper folders that every photo shares."""
    levels = zip(*(path.parent.parts for path in paths), strict=False)
    shared: list[str] = []
    for names in levels:
        if len(set(names)) > 1:
            break
        shared.append(names[0])
    return tuple(shared)


def _by_folder(paths: list[PurePosixPath], root: tuple[str, ...]) -> dict[PurePosixPath, Row]:
    folders = {path: path.parent.parts[len(root) :] for path in paths}
    if not any(folders.values()):
        return {path: {PERSON: clean(root[-1])} for path in paths if root}
    if all(len(f) > 1 and f[0].casefold() in SPLIT_FOLDERS for f in folders.values() if f):
        folders = {path: parts[1:] for path, parts in folders.items()}
    return {path: {PERSON: clean(parts[0])} for path, parts in folders.items() if parts}


def _published(paths: list[PurePosixPath]) -> tuple[Credit, dict[PurePosixPath, Row]] | None:
    for credit, pattern, label in PUBLISHED:
        ending = re.compile(rf"(?:^|/){pattern}$", re.IGNORECASE)
        labels = {path: label(m) for path in paths if (m := ending.search(str(path)))}
        # A folder of someone else beside a published set makes it a folder per class.
        others = {path.parent for path in paths if path not in labels} - {p.parent for p in labels}
        if len(labels) > len(paths) / 2 and not others:
            return credit, labels
    return None


def _add_genders(labels: dict[PurePosixPath, Row], info: Entry) -> None:
    # A spreadsheet turns the id 001 into 1.
    rows = {row.get("face_id", "").zfill(3): row for _, row in read_table(info, "face_id")}
    for photo in labels.values():
        if gender := rows.get(photo[PERSON], {}).get("face_gender"):
            photo["gender"] = gender.casefold()
