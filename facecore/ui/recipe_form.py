"""A form for a recipe of one's own. It asks only for the options that act on the chosen parts."""

from collections.abc import Callable, Mapping
from typing import Any

from facecore.catalogue import CHOICES, labels
from facecore.recipe import DEFAULTS, Recipe, acting_options

Select = Callable[[str, Mapping[str, str], str, str], str]  # label, options, key, default
Number = Callable[[str, str, int, int, int], int]  # label, key, low, high, default

MENUS = {
    "light": "Light",
    "features": "Features",
    "subspace": "Subspace",
    "second": "Fused with",
    "selection": "Components chosen by",
    "classifier": "Classifier",
}
NUMBERS = {
    "skip": ("Drop", 1, 50),
    "components": ("Components (0 is automatic)", 0, 5000),
    "neighbours": ("Neighbours", 1, 25),
}
ORDER = [*list(MENUS)[:-1], "skip", "components", "classifier", "neighbours"]


def ask_recipe(select: Select, number: Number) -> Recipe:
    chosen: dict[str, Any] = {}
    for option in ORDER:
        if option not in acting_options(chosen):
            continue
        if option in MENUS:
            chosen[option] = select(
                MENUS[option], labels(CHOICES[option]), option, DEFAULTS[option]
            )
        else:
            label, low, high = NUMBERS[option]
            chosen[option] = number(label, option, low, high, DEFAULTS[option] or 0) or None
    return Recipe(**chosen)
