"""Controls that show a value of the address, and write to it. `key` is its name there.

Further keywords go to the Streamlit widget.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from facecore.ui import links

Options = Mapping[str, str]  # a name, as in links and the command, and its title


def bound(
    key: str,
    shown: object,
    default: object,
    spell: Callable[[Any], object] = lambda value: value,
    clears: Sequence[str] = (),
    widget: str = "",
) -> dict[str, Any]:
    """The keywords that make a widget show `shown`, and put a change in the address.

    A change also removes the keys in `clears`, whose meaning depended on the old value. Give the
    widget `shown` as its default too: if this run is cut short, that is all the browser gets.
    Where two widgets make up one value, `widget` names the second.
    """
    widget = widget or key

    def changed() -> None:
        value = spell(st.session_state[widget])
        links.write(**dict.fromkeys(clears), **{key: None if value == default else value})

    if st.session_state.get(widget) != shown:
        st.session_state[widget] = shown
    return {"key": widget, "on_change": changed}


def select(
    label: str,
    options: Options,
    key: str,
    default: str = "",
    clears: Sequence[str] = (),
    **more: Any,
) -> str:
    names = list(options)
    chosen = links.choice(key, options, default)
    binding = bound(key, chosen, default or names[0], clears=clears)
    st.selectbox(label, names, names.index(chosen), options.__getitem__, **binding, **more)
    return chosen


def buttons(
    label: str,
    options: Options,
    key: str,
    default: str = "",
    clears: Sequence[str] = (),
    **more: Any,
) -> str:
    names = list(options)
    chosen = links.choice(key, options, default)
    more |= bound(key, chosen, default or names[0], clears=clears)
    st.segmented_control(
        label, names, default=chosen, required=True, format_func=options.__getitem__, **more
    )
    return chosen


def several(
    label: str, options: Options, key: str, default: Sequence[str], **more: Any
) -> list[str]:
    chosen = links.choices(key, options, default)
    binding = bound(key, chosen, list(default))
    st.multiselect(label, list(options), chosen, options.__getitem__, **binding, **more)
    return chosen


def steps(label: str, values: Sequence[float], key: str, default: float, **more: Any) -> float:
    def parse(text: str) -> float:
        value = links.number_in(text, values[0], values[-1])
        if value not in values:
            raise ValueError(f"the choices here are {', '.join(map(str, values))}.")
        return values[values.index(value)]

    chosen = links.read(key, parse, default)
    st.select_slider(label, values, chosen, **bound(key, chosen, default), **more)
    return chosen


def number(label: str, key: str, low: int, high: int, default: int, **more: Any) -> int:
    chosen = links.whole(key, low, high, default)
    st.number_input(label, low, high, chosen, **bound(key, chosen, default), **more)
    return chosen


def slider(label: str, key: str, low: int, high: int, default: int, **more: Any) -> int:
    chosen = links.whole(key, low, high, default)
    st.slider(label, low, high, chosen, **bound(key, chosen, default), **more)
    return chosen


def switch(label: str, key: str, **more: Any) -> bool:
    on = links.flag(key)
    st.toggle(label, on, **bound(key, on, False), **more)
    return on


def expander(label: str, key: str, **more: Any) -> Any:
    """Draw its content only if it is `open`."""
    is_open = links.flag(key)
    return st.expander(label, is_open, **bound(key, is_open, False), **more)


def tabs(key: str, /, **titles: str) -> Sequence[Any]:
    """Draw only the tab that is `open`."""
    names, first = {title: name for name, title in titles.items()}, next(iter(titles))
    binding = bound(key, titles[links.choice(key, titles)], first, names.__getitem__)
    return st.tabs(list(names), **binding)
