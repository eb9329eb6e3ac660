"""The Compare page's controls, and its runs: cached, with progress, and stoppable."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import streamlit as st

from facecore.arrays import Progress
from facecore.catalogue import DISTANCES, labels
from facecore.errors import DeclinedError
from facecore.experiments.curves import accuracy_by_components, accuracy_by_photos
from facecore.experiments.evaluate import compare
from facecore.experiments.export import provenance, to_python
from facecore.experiments.scores import Result
from facecore.experiments.splits import OWN_SPLITS, default_split, own_splits
from facecore.figures.exhibit import Exhibit
from facecore.figures.results import worst_cell
from facecore.galleries.task import PERSON
from facecore.recipe import BUILT_IN, PRESETS, TITLES, Recipe
from facecore.ui import controls, galleries, links, markup
from facecore.ui.own_recipes import own_recipes
from facecore.ui.settings import Settings
from facecore.ui.tables import Grid
from facecore.work import report

T = TypeVar("T")
Curves = dict[str, dict[int, float]]
SPLITS = {
    "given": "The set's own split",
    "validation": "The set's validation part",
    "subsets": "Subset 1 against each other",
    "first": "First N of each class",
    "odd-even": "Odd train, even test",
    "random": "Random N, 20 times",
    "kfold": "K folds of photos",
    "people": "K folds of people",
    "leave-one-out": "Leave one out",
    "leave-person-out": "Leave a person out",
    "held-out": "The app's unseen photos",
}
# The splits that take a number: its letter and its least value.
COUNTED = {"first": ("N", 1), "random": ("N", 1), "kfold": ("K", 2), "people": ("K", 2)}
MOST_COUNTED = 1000


@dataclass(frozen=True)
class Plan:
    settings: Settings
    recipes: Mapping[tuple[str, str], Recipe]  # by method's title and distance
    distances: Mapping[str, str]  # the one at which each method is examined, by its title
    split: str

    @property
    def about(self) -> dict[str, Any]:
        return provenance(self.settings.gallery.title, self.settings.lesson.task.title, self.split)

    def sourced(self, *exhibits: Exhibit) -> list[Exhibit]:
        return [replace(exhibit, about=self.about) for exhibit in exhibits]


def plan_from_controls(settings: Settings, row: Any, table_only: Any) -> Plan:
    """The controls that act on every tab go in `row`, and the table's own in `table_only`."""
    with row:
        methods = controls.several(
            "Methods, besides raw pixels",
            {name: title for name, title in TITLES.items() if name != "pixels"},
            "methods",
            ["pca", "pca90", "dpca", *(name for name in PRESETS if name not in BUILT_IN)],
            help="The sidebar's method and distance are always included.",
        )
        split = _split(settings)
    with table_only:
        distances = controls.several(
            "Distances", labels(DISTANCES), "distances", list(DISTANCES)[:4]
        )
        recipes = own_recipes()
    named = {
        settings.title_of(name): settings.recipe_for(name)
        for name in dict.fromkeys(["pixels", *methods, settings.method])
    }
    for title, recipe in recipes.items():
        named[title] = settings.applied_to(recipe)
    # Each method's own distance has a column too, so that the other tabs show cells of the table.
    columns = dict.fromkeys([*distances, *(_column(recipe) for recipe in named.values())])
    cells = {(t, d): replace(r, distance=d) for t, r in named.items() for d in columns}
    return Plan(settings, cells, {title: _column(r) for title, r in named.items()}, split)


def _column(recipe: Recipe) -> str:
    return recipe.part("distance").name


def _split(settings: Settings) -> str:
    """Return it as the command and the link spell it, such as kfold:5."""
    task = settings.lesson.task
    usual = default_split(task)
    of_people = ("people", "leave-person-out") if settings.label == PERSON else ()
    lacking = {*of_people, *OWN_SPLITS} - set(own_splits(task))
    offered = {name: title for name, title in SPLITS.items() if name not in lacking}

    def parse(text: str) -> str:
        name, _, number = text.partition(":")
        name = links.named(name, offered)
        if name not in COUNTED:
            return name
        least = COUNTED[name][1]
        if not number:
            like_usual = name in (usual.partition(":")[0], "random") and usual.partition(":")[2]
            number = str(max(least, int(like_usual or 5)))
        return f"{name}:{links.number_in(number, least, MOST_COUNTED, whole=True):.0f}"

    split = links.read("split", parse, usual)
    name, _, number = split.partition(":")
    names, binding = list(offered), controls.bound("split", name, usual, parse)
    st.selectbox("Split", names, names.index(name), offered.__getitem__, width=220, **binding)
    if number:
        letter, least = COUNTED[name]
        binding = controls.bound("split", int(number), usual, f"{name}:{{}}".format, widget="count")
        st.number_input(letter, least, MOST_COUNTED, int(number), width=122, **binding)
    return split


def _run(plan: Plan, what: str, key: Hashable, compute: Callable[[Progress], T]) -> T:
    return plan.settings.lesson.memo.get((what, key), lambda: compute(report), what)


def table(plan: Plan) -> Grid:
    task, recipes = plan.settings.lesson.task, tuple(plan.recipes.values())
    results = _run(
        plan, "Comparing", (recipes, plan.split), lambda p: compare(task, recipes, plan.split, p)
    )
    return dict(zip(plan.recipes, results, strict=True))


def by_method(plan: Plan, grid: Grid) -> dict[str, Result]:
    """Each method at its own distance if it has one, and otherwise at the sidebar's."""
    results = {title: grid[title, distance] for title, distance in plan.distances.items()}
    working = {title: result for title, result in results.items() if isinstance(result, Result)}
    if not working:
        raise DeclinedError(str(next(iter(results.values()))))
    return working


def learning_curves(plan: Plan, results: Mapping[str, Result]) -> tuple[Curves, Curves]:
    task, recipes = plan.settings.lesson.task, {title: r.recipe for title, r in results.items()}

    def compute(progress: Progress) -> tuple[Curves, Curves]:
        by_components = {
            title: accuracy_by_components(task, recipe, plan.split, progress)
            for title, recipe in recipes.items()
        }
        by_photos = accuracy_by_photos(task, list(recipes.values()), progress)
        return by_components, dict(zip(recipes, by_photos, strict=True))

    return _run(plan, "Drawing curves", (tuple(recipes.items()), plan.split), compute)


def follow_click(chart: str) -> None:
    for point in st.session_state[chart].selection.points[-1:]:
        links.write(cell=point["customdata"])


def chosen_cell(result: Result) -> tuple[int, int]:
    """The clicked cell, held in the link by its numbers; at first, the worst one."""
    cell = links.numbers("cell", [(0, len(result.classes) - 1)] * 2, whole=True)
    return (int(cell[0]), int(cell[1])) if cell else worst_cell(result)


def code(plan: Plan, results: Iterable[Result | DeclinedError], shows: str) -> None:
    def write() -> str:
        recipes = [result.recipe for result in results if isinstance(result, Result)]
        source = galleries.source_in_python(plan.settings.source)
        return to_python(source, plan.settings.label, recipes, plan.split, shows)

    markup.python(write)
