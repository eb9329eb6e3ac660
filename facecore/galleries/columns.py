"""What the columns of a table, or the label arrays of a file, say: clues, and perhaps a split."""

from collections.abc import Iterator, Sequence

from facecore.galleries import clues, vocabulary
from facecore.galleries.clues import Clue, mostly, one_spelling
from facecore.galleries.task import PARTS, PERSON, TEST, TRAIN
from facecore.galleries.vocabulary import CLASSES, NUMBERING, PEOPLE, is_split, part_of, words_of

Columns = dict[str, dict[int, str]]  # heading -> a photo's position -> its value
BLANKS = {"n/a", "N/A", "#N/A", "nan", "NaN", "null", "NULL", "-", "?"}
YES, NO = {"1", "true", "yes"}, {"0", "false", "no"}
FIRST_NAMES = {"firstname", "givenname", "forename", "first", "vorname", "prénom"}
LAST_NAMES = {"lastname", "familyname", "surname", "last", "nachname", "nom"}
MOST_CLASSES = 20  # past this, a column that seldom repeats is a measurement or a serial number


def column_clues(tables: Sequence[tuple[str, Columns]], count: int) -> tuple[list[Clue], list[str]]:
    """Return a clue for each column of these named tables, and the split that one may give."""
    found, parts = [], [""] * count
    for key, heading, source, cells in _merged(tables):
        values = [cells.get(position, "") for position in range(count)]
        values = one_spelling("" if value in BLANKS else value for value in values)
        distinct = set(values) - {""}
        if split := _as_split(heading, distinct):
            parts = [split.get(value, "") for value in values]
            continue
        weight, label = _meaning(heading, distinct)
        serial = len(distinct) > max(MOST_CLASSES, len(cells) / 2)
        if (
            len(distinct) == len(cells)
            and heading != PERSON
            and mostly(map(str.isdecimal, distinct))
        ):
            weight = min(weight, clues.COUNTER if weight < clues.PERSON_COLUMN else clues.CODE)
        if distinct and (not serial or weight >= clues.ENOUGH):
            description = f"people from the column '{heading}' of {source}"
            found.append(
                Clue(f"column:{key}", description, values, weight, "" if serial else label)
            )
    return found, parts


def _merged(
    tables: Sequence[tuple[str, Columns]],
) -> Iterator[tuple[str, str, str, dict[int, str]]]:
    """Yield key, heading, source and cells. Tables share a column unless they contradict."""
    merged: dict[str, tuple[str, list[str], dict[int, str]]] = {}
    for name, columns in tables:
        for heading, cells in _combined(columns).items():
            _, _, earlier = merged.get(heading, ("", [], {}))
            clash = any(earlier.get(at, value) != value for at, value in cells.items())
            key = f"{heading}@{name}" if clash else heading
            _, names, together = merged.setdefault(key, (heading, [], {}))
            names.append(name)
            together.update(cells)
    for key, (heading, names, cells) in merged.items():
        yield key, heading, " and ".join(list(dict.fromkeys(names))[:3]), cells


def _combined(columns: Columns) -> Columns:
    """Join a first and a last name, and turn a tick under each class into one column."""
    columns = dict(columns)
    squeezed = {"".join(words_of(heading)): heading for heading in columns}
    last = next((squeezed[word] for word in sorted(LAST_NAMES) if word in squeezed), None)
    first = next((squeezed[w] for w in [*sorted(FIRST_NAMES), "name"] if w in squeezed), None)
    last = last or squeezed.get("name")  # beside a first name, it is the family's
    if first and last and first != last:
        given, family = columns.pop(first), columns.pop(last)
        columns["full name"] = {
            at: f"{given.get(at, '')} {family.get(at, '')}".strip() for at in given | family
        }
    ticks = {h: cells for h, cells in columns.items() if set(cells.values()) == {"0", "1"}}
    ticked = [(at, h) for h, cells in ticks.items() for at, value in cells.items() if value == "1"]
    one_each = len(ticked) == len(dict(ticked)) == max(map(len, ticks.values()), default=0)
    if len(ticks) == len(columns) > 1 and one_each:
        return {"class": dict(ticked)}
    return {heading.casefold(): cells for heading, cells in columns.items()}


def _as_split(heading: str, values: set[str]) -> dict[str, str]:
    """Return the part that each value stands for, if the column is a split."""
    parts = {value: part_of(value) for value in values}
    if is_split(parts.values()) and mostly(parts.values()):  # "unused" is on neither side
        return parts
    if heading in ("split", "partition") and values == {"0", "1", "2"}:
        return dict(zip("012", PARTS, strict=True))
    if (part := part_of(heading)) and {value.casefold() for value in values} <= YES | NO:
        other = TEST if part == TRAIN else TRAIN
        return {value: part if value.casefold() in YES else other for value in values}
    return {}


def _meaning(heading: str, values: set[str]) -> tuple[float, str]:
    """Return the column's weight as the person, and its label otherwise."""
    words, attribute = set(words_of(heading)), vocabulary.attribute_of(values)
    named = clues.CAPITALS * (not mostly(map(clues.has_digit, values)))
    if heading == PERSON:
        return clues.STATED, ""
    if not words or not words <= PEOPLE | CLASSES | NUMBERING:
        return clues.UNLIKELY, heading
    if attribute and not words & PEOPLE - {"name", "names"}:
        return clues.UNLIKELY, attribute
    if words & PEOPLE:
        return clues.PERSON_COLUMN + named, heading
    return clues.CLASS_COLUMN + named - (not words & CLASSES), heading
