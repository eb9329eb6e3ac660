"""Wording that depends on a number or a length."""

import itertools
from collections.abc import Iterable


def counted(count: int, noun: str) -> str:
    """Return "1 photo" or "1,200 photos"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: list[str]) -> str:
    """As in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def ordinal(number: int) -> str:
    """As in "1st", "12th" and "23rd"."""
    ending = "th" if number // 10 % 10 == 1 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number:,}{ending}"


def shortened(items: Iterable[object], most: int = 16) -> list[str]:
    """Cut the middle out of long names. Different names stay different, by a number if need be."""
    names = list(map(str, items))
    short = {name: name for name in names if len(name) <= most}
    taken, tail = set(short), most // 3
    for name in dict.fromkeys(names):
        if name not in short:
            cut = f"{name[: most - tail - 1]}…{name[-tail:]}"
            numbered = (f"{cut} ({n})" if n > 1 else cut for n in itertools.count(1))
            short[name] = next(text for text in numbered if text not in taken)
            taken.add(short[name])
    return [short[name] for name in names]
