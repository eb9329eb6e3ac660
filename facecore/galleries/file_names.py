"""What the names of a source's files say: a clue for their words and for each number."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from facecore.galleries import clues, vocabulary
from facecore.galleries.clues import Clue, capitalised, has_digit, mostly, one_spelling
from facecore.galleries.vocabulary import FILLERS, OCCASIONS, is_split, part_of

EXTENSION = re.compile(r"(\.(jpe?g|jfif|png|gif|bmp|p[bgpn]m|tiff?|webp|hei[cf]|avif))+$", re.I)
_SEPARATORS = r"\s_.,()\[\]{}#+=@~-"
_TOKEN = re.compile(rf"\d+|[^\d{_SEPARATORS}]+")
_FIELD = re.compile(rf"[^{_SEPARATORS}]+")
# What programs add to a name: a copy's number, a hash, a date and time.
_ADDED = re.compile(
    r"""(\ ?\(\d+\)|(\ -)?\ copy(\ \d+)?)+$
    | \.rf\..*
    | [0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}
    | (?<![0-9a-z])(?=\d*[a-f])(?=[a-f]*\d)[0-9a-f]{12,}
    | (19|20)\d\d-\d\d-\d\d([ _T-]*(at\ )?\d\d?[-_.:]?\d\d[-_.:]?\d\d(\s?[AP]M)?)?""",
    re.IGNORECASE | re.VERBOSE,
)
Tokens = list[re.Match[str]]
Candidate = tuple[str, str, list[str], float]  # key, which part it is, values and weight
ORDINALS = ("first", "second", "third", "fourth")
NAMES_TOO = {"gray", "grey", "win", "my", "roll"}  # fillers, unless they have a capital


def stem_of(name: str) -> str:
    """The name without its extension. Yale's "subject01.happy" has none."""
    return EXTENSION.sub("", name)


def name_parts(names: Sequence[str]) -> list[str]:
    """Each photo's part in a split that is spelled in names such as "Ada_train_1"."""
    parts = [part_of(name) for name in names]
    return parts if all(parts) and is_split(parts) else [""] * len(names)


def name_clues(names: Sequence[str]) -> Iterator[Clue]:
    stems = [_ADDED.sub("", stem_of(name)) for name in names]
    tokens = [list(_TOKEN.finditer(stem)) for stem in stems]
    described: list[set[int]] = [set() for _ in stems]  # where each name's attributes start
    candidates = []
    for attribute in vocabulary.ATTRIBUTES:
        known = {
            word for word in {t[0] for ts in tokens for t in ts} if vocabulary.says(word, attribute)
        }
        hits = [next((t for t in found[::-1] if t[0] in known), None) for found in tokens]
        # In only a few names, such a word is someone's name: Man Ray, or Happy.
        if sum(map(bool, hits)) >= 0.75 * len(hits):
            for starts, hit in zip(described, hits, strict=True):
                starts.update([hit.start()] if hit else [])
            values = [_negated(hit) if hit else "" for hit in hits]
            candidates.append((attribute, f"the {attribute} in", values, clues.UNLIKELY))
    candidates += _word_candidates(list(map(_runs, tokens, described)), tokens)
    candidates += _field_candidate(stems, "start", slice(1), clues.CODE + clues.LATER)
    candidates += _number_candidates(tokens, described)
    candidates += _field_candidate(stems, "all-but-end", slice(-1), clues.ENOUGH + 0.1)
    for key, what, values, weight in candidates:
        clue = Clue(f"name:{key}", "", one_spelling(values), weight)
        if not clue.counts:
            continue
        if sparse := clue.counts.total() < len(names) / 2:
            clue = replace(clue, weight=clues.UNLIKELY)
        label, name = next(pair for pair in zip(values, names, strict=True) if pair[0])
        description = f"people by {what} each file's name ({label} in {name})"
        if len(clue.counts) == 1 and key == "words":
            alone = clues.ENOUGH + 1 if capitalised(label) and not sparse else clues.UNLIKELY
            yield replace(clue, description=f"one person, {label}", weight=alone)
        elif key in vocabulary.ATTRIBUTES:
            yield replace(clue, description=description, label=key)
        elif len(clue.counts) > 1:
            yield replace(clue, description=description)


def _negated(word: re.Match[str]) -> str:
    """Keep the "no" of "no_glasses"."""
    before = re.search(r"(?<![a-z])(no|non|not|without)[ _-]$", word.string[: word.start()], re.I)
    return (before[0] if before else "") + word[0]


def _runs(tokens: Tokens, described: set[int]) -> list[Tokens]:
    """The stretches of words that could be someone's name."""
    runs: list[Tokens] = [[]]
    for token, after in zip(tokens, [*tokens[1:], None], strict=False):
        word = token[0].casefold()
        counts = after is not None and after[0].isdecimal() and not runs[-1]
        counts = counts and (word in OCCASIONS or word in vocabulary.PEOPLE)
        negates = word in vocabulary.NEGATIONS and after is not None and after.start() in described
        filler = word in FILLERS and not (token[0].istitle() and word in NAMES_TOO)
        if word.isdecimal() or filler or counts or negates or token.start() in described:
            runs.append([])
        else:
            runs[-1].append(token)
    return [run for run in runs if run]


def _text(run: Tokens) -> str:
    return run[0].string[run[0].start() : run[-1].end()] if run else ""


def _word_candidates(runs: list[list[Tokens]], tokens: list[Tokens]) -> Iterator[Candidate]:
    """The first stretch of words; its head and tail, as in "Ada_beach"; the second stretch."""
    first = [found[0] if found else [] for found in runs]
    scrambled = mostly(sum(t[0].isdecimal() for t in found) > 1 for found in tokens)
    whole = list(map(_text, first))
    yield "words", "the words in", whole, _word_weight(whole, scrambled)
    for key, what, cut, others, lead in (
        ("first-word", "the first word of", slice(1), slice(1, None), 2.0),
        ("leading-words", "all but the last word of", slice(-1), slice(-1, None), 2.0),
        ("last-word", "the last word of", slice(-1, None), slice(-1), 1.3),
    ):
        values, rest = ([_text(run[part]) for run in first] for part in (cut, others))
        values = [value or text for value, text in zip(values, whole, strict=True)]
        if clues.crossed(values, rest):
            change = lead
        else:  # George_Bush and George_Clooney are two people, unless the faces say otherwise
            change = 0 if key != "last-word" and clues.branches(values, whole) else -1.2
        yield key, what, values, _word_weight(values, scrambled) + change
    later = [_text(found[1]) if len(found) > 1 else "" for found in runs]
    yield "later-words", "the later words in", later, _word_weight(later, True) - 2 * clues.LATER


def _word_weight(values: list[str], scrambled: bool) -> float:
    distinct = set(values) - {""}
    capitals = clues.CAPITALS * mostly(map(capitalised, distinct))
    letters = mostly(len(value) == 1 and value.isascii() for value in distinct)
    if _one_each(values):
        return clues.UNLIKELY if scrambled or letters else clues.ONE_EACH + capitals
    if letters:
        return clues.COUNTER
    cameras = len(distinct) < 3 and mostly(value.isupper() for value in distinct)  # SAM_, GOPR
    return clues.CODE if cameras else clues.WORDS + capitals


def _one_each(values: list[str]) -> bool:
    return len(set(values) - {""}) > 0.75 * sum(map(bool, values))


def _number_candidates(tokens: list[Tokens], described: list[set[int]]) -> Iterator[Candidate]:
    """Each number, with the letters that it follows, as in "s01"."""
    places = [[at for at, t in enumerate(found) if t[0].isdecimal()] for found in tokens]
    earlier = 0
    for number in range(min(len(ORDINALS), max(map(len, places)))):
        values, prefixes, last = [], [], []
        for found, ats, starts in zip(tokens, places, described, strict=True):
            if number >= len(ats):
                values.append("")
                continue
            at = ats[number]
            word = found[at - 1] if at and not found[at - 1][0].isdecimal() else None
            joined = word and word.end() == found[at].start()
            values.append(_text(found[at - bool(joined) : at + 1]))
            prefixes.append(
                "v" if word and word.start() in starts else word[0].casefold() if word else ""
            )
            last.append(at == len(found) - 1)
        personal = mostly(prefix in vocabulary.PERSON_PREFIXES for prefix in prefixes)
        if _one_each(values):
            if not (personal and mostly(len(prefix) > 2 for prefix in prefixes)):
                continue
            weight = clues.ONE_EACH
        elif mostly(map(clues.is_date, set(values))) or mostly(p in OCCASIONS for p in prefixes):
            weight = clues.UNLIKELY
        elif personal and not (earlier and mostly(last)):
            weight = clues.FOLDER
        else:
            weight = clues.COUNTER if mostly(last) else clues.CODE - 1.5 * clues.LATER * earlier
        earlier += weight > clues.ENOUGH and len(set(values) - {""}) > 1
        yield f"number-{number + 1}", f"the {ORDINALS[number]} number in", values, weight


def _field_candidate(stems: list[str], key: str, cut: slice, weight: float) -> Iterator[Candidate]:
    """An identifier that mixes letters and digits, as in "B17CS001_3" or "M-001-01"."""
    values = [_text(list(_FIELD.finditer(stem))[cut]) for stem in stems]
    distinct = set(values) - {""}
    mixed = (has_digit(value) and len(_TOKEN.findall(value)) > 1 for value in distinct)
    dated = map(clues.is_date, re.findall(r"\d+", " ".join(distinct)))
    occasions = (OCCASIONS.intersection(vocabulary.words_of(value)) for value in distinct)
    if mostly(mixed) and not (_one_each(values) or any(dated) or mostly(occasions)):
        yield key, "the start of", values, weight
