"""The named recipes that a visitor has put on Compare. They live in the link."""

import json
from collections.abc import Mapping

import streamlit as st

from facecore.recipe import TITLES, Recipe
from facecore.ui import controls, links
from facecore.ui.markup import plain
from facecore.ui.recipe_form import ask_recipe

MOST, LONGEST_NAME = 12, 40


def own_recipes() -> dict[str, Recipe]:
    """Draw the form that adds and removes them, and return them by name."""
    none: dict[str, Recipe] = {}
    recipes = links.read("recipes", _parse, none)
    panel = controls.expander("Your own recipes", "own")
    if panel.open:
        with panel:
            _list(recipes)
            _form(recipes)
    return recipes


def _list(recipes: Mapping[str, Recipe]) -> None:
    for number, (name, recipe) in enumerate(recipes.items()):
        others = {other: kept for other, kept in recipes.items() if other != name}
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button("Remove", f"remove recipe {number}", on_click=_write, args=(others,))
            st.text(f"{name}: {recipe!r}")


def _form(recipes: Mapping[str, Recipe]) -> None:
    def select(label: str, options: Mapping[str, str], key: str, default: str) -> str:
        names = list(options)
        index, titled = names.index(default), options.__getitem__
        return str(st.selectbox(label, names, index, titled, key=f"new {key}", width=220))

    def number(label: str, key: str, low: int, high: int, default: int) -> int:
        return int(st.number_input(label, low, high, default, key=f"new {key}", width=220))

    with st.container(horizontal=True):
        recipe = ask_recipe(select, number)
    with st.form("new recipe", clear_on_submit=True, border=False):
        row = st.container(horizontal=True, vertical_alignment="bottom")
        name = row.text_input("Name", max_chars=LONGEST_NAME, width=220).strip()
        if row.form_submit_button("Add to the table", type="primary"):
            unused = (f"Recipe {n}" for n in range(1, MOST + 2) if f"Recipe {n}" not in recipes)
            name = name or next(unused)
            if name in recipes:
                st.warning(plain(f"There is already a recipe named {name}."))
            elif fault := _fault([*recipes, name]):
                st.warning(plain(fault.capitalize()))
            else:
                _write({**recipes, name: recipe})
                st.rerun()


def _fault(names: list[str]) -> str:
    if len(names) > MOST or not all(0 < len(name) <= LONGEST_NAME for name in names):
        return f"the table takes {MOST} recipes, with names of up to {LONGEST_NAME} characters."
    taken = [name for name in names if name in TITLES.values() or name.endswith("% PCA")]
    return "a recipe cannot have the name of a built-in method." if taken else ""


def _write(recipes: Mapping[str, Recipe]) -> None:
    changes = {name: recipe.changes for name, recipe in recipes.items()}
    links.write(recipes=json.dumps(changes, separators=(",", ":")) if recipes else None)


def _parse(text: str) -> dict[str, Recipe]:
    try:
        recipes = {name: Recipe(**changes) for name, changes in json.loads(text).items()}
    except (json.JSONDecodeError, TypeError, AttributeError, RecursionError):
        raise ValueError("it is not a list of recipes that this page wrote.") from None
    if fault := _fault(list(recipes)):
        raise ValueError(fault)
    return recipes
