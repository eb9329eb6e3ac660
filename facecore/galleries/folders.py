"""What the folders of a source say: its own split, and a clue for each level."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile

from facecore.galleries import clues, vocabulary
from facecore.galleries.clues import Clue, capitalised, mostly, one_spelling
from facecore.galleries.task import TEST, TRAIN
from facecore.galleries.vocabulary import is_filler, is_split, part_of, words_of

Folders = tuple[str, ...]
LEVELS = 5
MOST_OF_ONE_PERSON = 100  # a larger heap of photos is more likely a set that lost its labels


def take_out_split(paths: Sequence[Folders]) -> tuple[list[Folders], list[str]]:
    """Return the folders without those of a split, and each photo's part in it.

    A split needs a training folder beside a held-out one, so a person may be called Val.
    """
    children: dict[Folders, set[str]] = defaultdict(set)
    for path in set(paths):
        for depth, name in enumerate(path):
            children[path[:depth]].add(name)
    forks = [names for names in children.values() if len(names) > 1]
    splitting = {
        name: part_of(name)
        for names in forks
        if is_split(map(part_of, names))
        for name in names
        if part_of(name)
    }
    rest = ""
    if not splitting:  # a test folder beside everything else
        lone = (name for names in forks for name in names if part_of(name) == TEST)
        splitting, rest = {name: TEST for name in lone if is_filler(name)}, TRAIN
    parts = [next((splitting[n] for n in path[::-1] if n in splitting), rest) for path in paths]
    if not is_split(parts):
        return list(paths), [""] * len(paths)
    return [tuple(name for name in path if name not in splitting) for path in paths], parts


def wrapper(paths: Sequence[Folders]) -> Folders:
    """The folders that every photo is in."""
    levels = zip(*set(paths), strict=False)
    return tuple(names[0] for names in takewhile(lambda names: len(set(names)) == 1, levels))


def folder_clues(paths: Sequence[Folders]) -> Iterator[Clue]:
    """Each level from the top, then each photo's own folder, for sets of uneven depth."""
    root = wrapper(paths)
    inner = [path[len(root) :] for path in paths]
    depth = max(map(len, inner))
    levels = [
        (
            f"folder:{level + 1}",
            "a folder per class" + f", {level + 1} levels down" * (level > 0),
            [path[level] if level < len(path) else "" for path in inner],
        )
        for level in range(min(depth, LEVELS))
    ]
    if depth > 1:
        sizes = Counter(inner)  # a lone picture in a folder higher up is a stray
        own = [p[-1] if p and (len(p) == depth or sizes[p] > 1) else "" for p in inner]
        levels.append(("folder:last", "a class for each innermost folder", own))
    earlier = False
    for key, description, values in levels:
        names = set(values) - {""}
        # Beside people's folders, one called "docs" or "samples" holds strays.
        named = {name for name in names if not is_filler(name) or clues.has_digit(name)}
        if len(named) > 1:
            names, values = named, [value if value in named else "" for value in values]
        if len(names) == 1:
            yield _one_person(key, values, likely=depth == 1 or len(inner[0]) > 0)
        if len(names) < 2:
            continue
        label = vocabulary.attribute_of(names)
        weight = clues.UNLIKELY if label else _weight(names, earlier)
        earlier = earlier or weight > clues.CODE
        yield Clue(key, description, one_spelling(values), weight, label)
    if root and not depth:
        alone = root[-1]
        # The folder that the user chose is often called after the set, and seldom in capitals.
        likely = len(root) > 1 or capitalised(alone) or alone == "me" or len(paths) < 4
        yield _one_person("folder:one", [alone] * len(paths), likely=likely)


def _weight(names: set[str], earlier: bool) -> float:
    if not mostly(map(_may_be_a_person, names)):
        return clues.COUNTER
    numbers = earlier and mostly(name.isdecimal() for name in names)
    capitals = clues.CAPITALS * mostly(map(capitalised, names))
    return clues.FOLDER + capitals - clues.LATER * (earlier + numbers)


def _may_be_a_person(name: str) -> bool:
    words = set(words_of(name))
    occasion = words & vocabulary.OCCASIONS and (clues.has_digit(name) or len(words) > 1)
    dated = clues.is_date(name) or re.fullmatch(r"(19[89]|20[0-3])\d", name)
    nobody = (is_filler(name) and not clues.has_digit(name)) or words == {"unknown"}
    return not (dated or nobody or (occasion and not _full_name(name)))


def _full_name(name: str) -> bool:
    """Such as "Doris Day", but not "Group A"."""
    return all(len(word) > 1 and capitalised(word) for word in re.split(r"[ _]+", name))


def _one_person(key: str, values: list[str], *, likely: bool) -> Clue:
    name = max(values)
    words = set(words_of(name))
    numbered = bool(words) and words <= vocabulary.PERSON_PREFIXES and clues.has_digit(name)
    plain = not (words & (vocabulary.FILLERS | vocabulary.CLASSES) or clues.has_digit(name))
    named = numbered or (plain and _may_be_a_person(name) and not vocabulary.attribute_of([name]))
    weight = clues.UNLIKELY
    if likely and named and sum(map(bool, values)) <= MOST_OF_ONE_PERSON:
        weight = clues.ENOUGH + 0.9 * capitalised(name)
    return Clue(key, f"one person, {name}", one_spelling(values), weight)
