"""One frozen choice of parts and options, shared by the app, the command and the experiments.

This file imports no numerical library, so that the command's help is instant.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any

from facecore.catalogue import CHOICES, Choice, Part, part
from facecore.errors import FacecoreError
from facecore.ranges import check_ranges


@dataclass(frozen=True, repr=False)
class Recipe:
    """Light, then features, then a subspace, then a classifier. The default is full PCA.

    An option that the chosen parts would ignore is refused.
    """

    light: str = "none"
    features: Choice = "pixels"
    subspace: str = "pca"
    selection: Choice = "all"  # the rule that ranks the principal components
    cutoff: float = 0.9
    skip: int = 3  # how many "drop-first" drops
    components: int | None = None  # a fixed count, capped at what exists
    second: Choice = "dct"  # the other description in a fusion
    ridge: float = 1.0  # of CCA
    classifier: str = "nearest"
    neighbours: int = 1
    distance: Choice = "euclidean"
    picked: tuple[int, ...] = ()  # components chosen by hand, from 1, in place of a rule's count

    def __post_init__(self) -> None:
        object.__setattr__(self, "picked", tuple(self.picked))
        check_ranges(vars(self))
        for option in CHOICES:
            self.part(option)
        self.require(self.changes)

    def __repr__(self) -> str:
        spelt = (
            f"{option}={self.part(option).name if callable(value) else repr(value)}"
            for option, value in self.changes.items()
        )
        return f"Recipe({', '.join(spelt)})"

    def part(self, option: str) -> Part:
        """The record of the part that an option, such as "subspace", chooses."""
        return part(option, getattr(self, option))

    @property
    def changes(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        return {name: value for name, value in vars(self).items() if value != DEFAULTS[name]}

    @property
    def options(self) -> list[str]:
        """The options that act on this recipe."""
        return acting_options(vars(self))

    def require(self, options: Iterable[str]) -> None:
        """Refuse, with the reason, the first of these options that does not act on the recipe."""
        for option in sorted(set(options) - set(self.options)):
            raise FacecoreError(f"The option {option} has no effect {self._ignorer(option)}.")

    def tuned(self, **options: Any) -> "Recipe":
        """Return a copy with those of `options` that act on it. Any that stop acting are reset."""
        wanted = vars(self) | options
        return Recipe(**{name: wanted[name] for name in acting_options(wanted)})

    @property
    def space(self) -> "Recipe":
        """The recipe up to its subspace, which no distance or classifier changes."""
        return self.tuned(classifier="nearest", neighbours=1, distance="euclidean")

    def _ignorer(self, option: str) -> str:
        if option in acting_options(vars(self) | {"picked": ()}):
            return "once components are picked by hand"
        if option in acting_options(vars(self) | {"components": None}):
            return "once the number of components is fixed"
        choosers = [name for name in self.options if name in CHOICES]
        able = (n for n in choosers if any(option in p.options for p in CHOICES[n].values()))
        chooser = next(able, "subspace")
        return f"with the {chooser} {self.part(chooser).name!r}"


DEFAULTS: dict[str, Any] = {option.name: option.default for option in fields(Recipe)}


def acting_options(values: Mapping[str, Any]) -> list[str]:
    """Follow the chosen parts from the first step to the last, and list the options they take."""
    values = DEFAULTS | dict(values)
    options = ["light", "features", "subspace", "distance"]
    for option in options:  # the list grows as parts lead to further parts
        if option in CHOICES:
            options += [o for o in part(option, values[option]).options if o not in options]
    overruled: set[str] = set()
    if "selection" in options:
        options.append("picked")
        if len(values["picked"]):
            overruled = {"cutoff", "components", "skip"}
    if values["components"] is not None:
        overruled.add("cutoff")
    return [option for option in options if option not in overruled]


PRESETS: dict[str, Recipe] = {}
TITLES: dict[str, str] = {}


def add_preset(name: str, title: str, recipe: Recipe) -> None:
    PRESETS[name], TITLES[name] = recipe, title


add_preset("pca", "Full PCA", Recipe())
add_preset("pca90", "90% PCA", Recipe(selection="energy"))
add_preset("dpca", "DPCA", Recipe(selection="dpca"))
add_preset("wdpca", "Weighted DPCA", Recipe(selection="wdpca"))
add_preset(
    "best",
    "Best",
    Recipe(features="patterns", subspace="background", classifier="mean", distance="cosine"),
)
add_preset("lda", "Fisherfaces", Recipe(subspace="fisher"))
add_preset("ica", "ICA", Recipe(subspace="ica1"))
add_preset("dct", "DCT", Recipe(features="dct", subspace="none"))
add_preset("cca", "CCA fusion", Recipe(subspace="cca-join"))
add_preset("svm", "Kernel SVM", Recipe(light="equalise", selection="energy", classifier="svm-rbf"))
add_preset("pixels", "Raw pixels", Recipe(subspace="none"))
BUILT_IN = tuple(PRESETS)  # plugins add the others


def as_recipe(method: "str | Recipe") -> Recipe:
    """Accept a preset's name wherever a recipe is wanted."""
    if isinstance(method, Recipe):
        return method
    if method not in PRESETS:
        raise FacecoreError(f"The method is one of {', '.join(PRESETS)}, not {method!r}.")
    return PRESETS[method]
