"""The address is the view: each run reads it anew, so links, reloads and Back all agree.

Only a visitor's action writes to it, once, so each action is one history entry.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from html import escape
from typing import Any, TypeVar

import streamlit as st

T = TypeVar("T")
RECIPE_KEYS = ("light", "features", "subspace", "second", "selection", "skip", "components")
# These go with the visitor from page to page. Any other key belongs to one page.
SHARED = (
    *("gallery", "task", "method", "cutoff", "distance", "sample", "keep", "projector"),
    *(*RECIPE_KEYS, "classifier", "neighbours"),
)
SYNONYMS = {"label": "task"}  # the command's name for it
TRUTHS = {"true": True, "1": True, "yes": True, "on": True}
TRUTHS |= {"false": False, "0": False, "no": False, "off": False}


@dataclass
class _Refusals:
    """The values that this run could not use, and where on the page to say so."""

    place: Any
    keys: set[str] = field(default_factory=set)
    asked_for: set[str] = field(default_factory=set)


def begin(place: Any) -> None:
    """Start a run. Notices go into the container `place`."""
    st.session_state.update({"refusals": _Refusals(place), "carried": {}})


def carry(**values: str | None) -> None:
    """Change what this run's links to other pages hold, but not the address. None removes."""
    st.session_state["carried"] = values


def folded(name: str) -> str:
    """A name without its case, spaces and punctuation."""
    return "".join(filter(str.isalnum, name.casefold()))


def _address() -> dict[str, str]:
    values = {folded(key): ",".join(st.query_params.get_all(key)) for key in st.query_params}
    return {SYNONYMS.get(key, key): text for key, text in values.items()}


def _usable() -> dict[str, str]:
    refused = st.session_state["refusals"].keys
    return {key: text for key, text in _address().items() if key not in refused}


def shared() -> dict[str, str]:
    """What a link to another page should carry."""
    values = _usable() | st.session_state["carried"]
    return {key: text for key, text in values.items() if key in SHARED and text is not None}


def spelled(value: object) -> str:
    if isinstance(value, list | tuple):
        return ",".join(map(spelled, value))
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:g}" if isinstance(value, float) else str(value)


def query(values: Mapping[str, object]) -> dict[str, str]:
    """The values as an address holds them. None removes a key."""
    return {key: spelled(value) for key, value in values.items() if value is not None}


def changed(**changes: object) -> dict[str, str]:
    """What the address would hold after these changes."""
    return query({**_usable(), **changes})


def write(**changes: object) -> None:
    """Change the address, as one history entry."""
    values = changed(**changes)
    st.session_state["refusals"].keys -= set(changes)
    st.query_params.from_dict(values)


def read(key: str, parse: Callable[[str], T], default: T) -> T:
    """Return the key's value. If `parse` raises ValueError, say so and return the default."""
    st.session_state["refusals"].asked_for.add(key)
    text = _address().get(key)
    if text is None:
        return default
    try:
        return parse(text)
    except ValueError as error:
        _refuse(key, text, str(error))
        return default


def end() -> None:
    """Name the keys that look misspelt. Any other may be a closed tab's, or a mail program's."""
    known = st.session_state["refusals"].asked_for
    for key, text in _address().items():
        if key not in known and key not in SHARED and (meant := meant_by(key, known)):
            _refuse(key, text, f"did you mean {meant}?")


def meant_by(key: str, known: Iterable[str]) -> str:
    return "".join(get_close_matches(key, known, n=1, cutoff=0.8))


def _refuse(key: str, text: str, reason: str) -> None:
    refusals: _Refusals = st.session_state["refusals"]
    if key not in refusals.keys:
        refusals.keys.add(key)
        shown = " ".join(text[:30].split()) + "…" * (len(text) > 30)
        notice = escape(f"Ignored {key}={shown} in the link: {reason}")
        refusals.place.html(f'<p class="refusal" role="status">{notice}</p>')


def named(text: str, options: Mapping[str, str]) -> str:
    """Return the option that has this name or, failing that, this title."""
    if text in options:
        return text
    for spellings in (options.keys(), options.values()):
        for name, spelling in zip(options, spellings, strict=True):
            if folded(text) == folded(spelling) != "":
                return name
    raise ValueError(f"the choices here are {', '.join(options)}.")


def choice(key: str, options: Mapping[str, str], default: str = "") -> str:
    return read(key, lambda text: named(text, options), default or next(iter(options)))


def choices(key: str, options: Mapping[str, str], default: Sequence[str]) -> list[str]:
    def parse(text: str) -> list[str]:
        return list(dict.fromkeys(named(part, options) for part in text.split(",") if part))

    return read(key, parse, list(default))


def number_in(text: str, low: float, high: float, *, whole: bool = False) -> float:
    wanted = f"it takes {'whole ' * whole}numbers from {low:g} to {high:g}."
    try:
        value = float(text)
    except ValueError:
        raise ValueError(wanted) from None
    if not low <= value <= high or (whole and not value.is_integer()):
        raise ValueError(wanted)
    return value


def whole(key: str, low: int, high: int, default: int) -> int:
    return read(key, lambda text: int(number_in(text, low, high, whole=True)), default)


def numbers(
    key: str, ranges: Sequence[tuple[float, float]], *, whole: bool = False
) -> list[float] | None:
    """One number in each range, joined by underscores, as in `cell=3_12`."""

    def parse(text: str) -> list[float] | None:
        parts = text.split("_")
        if len(parts) != len(ranges):
            raise ValueError(f"it takes {len(ranges)} number{'s' * (len(ranges) > 1)}.")
        return [number_in(p, *ends, whole=whole) for p, ends in zip(parts, ranges, strict=True)]

    return read(key, parse, None)


def flag(key: str) -> bool:
    def parse(text: str) -> bool:
        if folded(text) not in TRUTHS:
            raise ValueError("it is true or false.")
        return TRUTHS[folded(text)]

    return read(key, parse, False)
