"""Published sets that are known by their file names or pixels: their credit, and their codes."""

import hashlib
import math
import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePosixPath

from facecore.arrays import Pixels
from facecore.galleries import clues, credits
from facecore.galleries.clues import Clue, Row
from facecore.galleries.credits import Credit
from facecore.galleries.sources import Entry
from facecore.galleries.table import sheets
from facecore.galleries.task import PERSON, SUBSET

YALE_EXPRESSIONS = ("normal", "happy", "surprised", "sleepy")
YALE_LIGHTS = {
    "normal": "normal",
    "centerlight": "centre",
    "leftlight": "left",
    "rightlight": "right",
}
# The file names no conditions. This order is model-labelled, and reproduces the thesis.
YALE_64_ORDER = (
    *("centerlight", "surprised", "wink", "glasses", "happy", "leftlight"),
    *("noglasses", "normal", "rightlight", "sad", "sleepy"),
)
YALE_64_NOTES = dict.fromkeys(("condition", "expression", "lighting"), "model-labelled")
# Where each of Yale B's subsets but the last ends: degrees between the light and the camera.
YALE_B_ANGLES = (12, 25, 52, 77)
# SHA-256 of the images, column by column.
DIGESTS = {
    "6a9c3f543310dbc2edb4317dfc0c5326268f30bac43a06f7334435e5f8ee9ae4": credits.YALE_64,
    "d16e854656fc6f2dc3c678f57f1d2c1782e3d796f54622d91ae71c9ebecda032": credits.UMIST,
}
LONDON_INFO = "london_info.csv"


def identify(images: Pixels) -> Credit | None:
    """Return the credit of the published matrix that holds exactly these images, if one does."""
    if images.shape not in ((165, 64, 64), (575, 32, 32)):
        return None
    return DIGESTS.get(hashlib.sha256(images.transpose(0, 2, 1).tobytes()).hexdigest())


def yale_64() -> Clue:
    people = (f"subject{number:02}" for number in range(1, 16))
    rows = [_yale_labels(person, condition) for person in people for condition in YALE_64_ORDER]
    return _clue(credits.YALE_64, rows, clues.STATED + 1)


def _yale_labels(person: str, condition: str) -> Row:
    """Label a Yale photo, adding the thesis's two four-class tasks where it is part of them."""
    labels = {PERSON: person, "condition": condition}
    if condition in YALE_EXPRESSIONS:
        labels["expression"] = condition
    if condition in YALE_LIGHTS:
        labels["lighting"] = YALE_LIGHTS[condition]
    return labels


def _yale(name: re.Match[str]) -> Row:
    # The publisher's ZIP calls subject01.centerlight "subject01.gif".
    return _yale_labels(name[1].lower(), (name[2] or "centerlight").lower())


def _yale_b(name: re.Match[str]) -> Row:
    azimuth, elevation = math.radians(int(name[2])), math.radians(int(name[3]))
    angle = round(math.degrees(math.acos(math.cos(azimuth) * math.cos(elevation))))
    return {PERSON: name[1], SUBSET: str(1 + bisect_left(YALE_B_ANGLES, angle))}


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


# The credit, the ending of a photo's path, and the labels that it spells.
PATTERNS: list[tuple[Credit, str, Callable[[re.Match[str]], Row]]] = [
    (credits.YALE, rf"(subject\d\d)(?:\.({'|'.join(YALE_64_ORDER)})(?:\.\w+)?|\.gif)", _yale),
    (credits.YALE_B, r"(yaleB\d\d)_P00A([+-]\d{3})E([+-]\d\d)\.(?:pgm|png|jpg)", _yale_b),
    (credits.AR, r"([MW])-(\d{3})-(\d\d?)\.\w+", _ar),
    (credits.LONDON, r"(\d{3})_(03|08)\.jpe?g", _london),
    (credits.ORL, r"(s\d\d?)/(?:\d|10)\.pgm", lambda name: {PERSON: name[1]}),
]


def known_set(paths: Sequence[PurePosixPath], london_info: Entry | None) -> Clue | None:
    for credit, pattern, label in PATTERNS:
        ending = re.compile(rf"(?:^|/){pattern}$", re.IGNORECASE)
        rows = [label(name) if (name := ending.search(str(path))) else {} for path in paths]
        if sum(map(bool, rows)) <= len(paths) / 2:
            continue
        # A folder of someone else beside a published set makes it a folder per class.
        theirs = {path.parent for path, row in zip(paths, rows, strict=True) if row}
        if all(path.parent in theirs for path in paths):
            if credit == credits.LONDON and london_info:
                genders = dict(london_people(london_info))
                for row in rows:
                    if gender := genders.get(row.get(PERSON, "")):
                        row["gender"] = gender
            return _clue(credit, rows, clues.PUBLISHED)
    return None


def london_people(info: Entry) -> Iterator[tuple[str, str]]:
    """Yield each person's number and gender from the London set's table."""
    for lines in sheets(info):
        header: list[str] = []
        for _, cells in lines:
            if number := (row := dict(zip(header, cells, strict=False))).get("face_id"):
                # A spreadsheet turns the number 001 into 1.
                yield number.zfill(3), row.get("face_gender", "").casefold()
            elif "face_id" in (headings := [cell.casefold() for cell in cells]):
                header = headings


def _clue(credit: Credit, rows: list[Row], weight: float) -> Clue:
    people = [row.get(PERSON, "") for row in rows]
    return Clue("published", credit.title, people, weight, rows=rows, credit=credit)
