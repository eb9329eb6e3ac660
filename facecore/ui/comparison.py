"""The Compare page's controls, and its runs: cached, with progress, and stoppable."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TypeVar

import streamlit as st

from facecore.arrays import Progress
from facecore.errors import DeclinedError
from facecore.experiments.curves import accuracy_by_components, accuracy_by_photos
from facecore.experiments.evaluate import compare
from facecore.experiments.export import to_python
from facecore.experiments.scores import Result
from facecore.experiments.splits import default_split
from facecore.figures.results import worst_cell
from facecore.galleries.task import PERSON
from facecore.recipe import DISTANCES, PRESETS, TITLES, Recipe
from facecore.ui import galleries
from facecore.ui.progress import progress_bar
from facecore.ui.settings import Settings, choose
from facecore.ui.tables import Grid

T = TypeVar("T")
Curves = dict[str, dict[int, float]]
SPLITS = {
    "first": "First N of each class",
    "odd-even": "Odd train, even test",
    "random": "Random N, 20 times",
    "kfold": "K folds of photos",
    "people": "K folds of people",
    "leave-one-out": "Leave one out",
    "leave-person-out": "Leave a person out",
}


@dataclass(frozen=True)
class Plan:
    settings: Settings
    recipes: Mapping[tuple[str, str], Recipe]  # by method's title and distance
    split: str


def controls(settings: Settings) -> Plan:
    usual, _, usual_number = default_split(settings.lesson.task).partition(":")
    by_person = settings.label == PERSON
    offered = {
        k: v for k, v in SPLITS.items() if not (by_person and k in ("people", "leave-person-out"))
    }
    left, right = st.columns(2)
    methods = left.multiselect(
        "Methods, besides raw pixels",
        [name for name in PRESETS if name != "pixels"],
        ["pca", "pca90", "dpca"],
        format_func=lambda name: TITLES[name],
        key="methods",
        bind="query-params",
        help="The sidebar's method and distance are always included.",
    )
    distances = right.multiselect(
        "Distances",
        list(DISTANCES),
        list(DISTANCES)[:4],
        lambda name: DISTANCES[name],
        key="distances",
        bind="query-params",
    )
    with st.container(horizontal=True):
        # Separate keys, so that a split by photos never carries over to a task about unseen people.
        suffix = "" if by_person else "_of_people"
        split = choose("Split", offered, f"split{suffix}", usual, width=240)
        if split in ("first", "random", "kfold", "people"):
            letter, least = ("N", 1) if split in ("first", "random") else ("K", 2)
            start = max(least, int(usual_number)) if split in (usual, "random") else 5
            number = st.number_input(
                letter, least, 1000, start, key=letter + suffix, bind="query-params", width=140
            )
            split = f"{split}:{number}"
    recipes = {
        (settings.title_of(name), distance): replace(settings.recipe_for(name), distance=distance)
        for name in dict.fromkeys(["pixels", *methods, settings.method])
        for distance in dict.fromkeys(
            [*distances, settings.distance, *["cosine"] * ("best" in (*methods, settings.method))]
        )
    }
    return Plan(settings, recipes, split)


def _run(plan: Plan, what: str, key: Hashable, compute: Callable[[Progress], T]) -> T:
    stopped = f"stopped {hash((plan.settings.gallery.digest, plan.settings.label, what, key))}"
    if st.session_state.get(stopped):
        st.info("Stopped. Change a setting, or run it again.")
        st.button("Run again", on_click=st.session_state.pop, args=(stopped,))
        st.stop()
    with progress_bar(what, stop_key=stopped) as progress:
        return plan.settings.lesson.memo.get((what, key), lambda: compute(progress))


def table(plan: Plan) -> Grid:
    task, recipes = plan.settings.lesson.task, tuple(plan.recipes.values())
    results = _run(
        plan, "Comparing", (recipes, plan.split), lambda p: compare(task, recipes, plan.split, p)
    )
    return dict(zip(plan.recipes, results, strict=True))


def by_method(grid: Grid, distance: str) -> dict[str, Result]:
    """Each method at the sidebar's distance, and Best at its own."""
    results = {
        title: result
        for (title, measured), result in grid.items()
        if measured == (PRESETS["best"].distance if title == TITLES["best"] else distance)
    }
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


def figure_format() -> str:
    with st.container(horizontal=True, vertical_alignment="center"):
        chosen = st.segmented_control(
            "Figure format",
            ["PNG", "SVG"],
            default="PNG",
            required=True,
            key="format",
            persist_state="session",
            label_visibility="collapsed",
            size="small",
        )
        st.caption("Point at a figure and press its camera to download it in this format.")
    return str(chosen).lower()


def follow_click() -> None:
    for point in st.session_state["confusion"].selection.points[-1:]:
        st.query_params["cell"] = point["customdata"]


def chosen_cell(result: Result) -> tuple[int, int]:
    """The clicked cell, held in the URL by its numbers; at first, the worst one."""
    row, _, column = st.query_params.get("cell", "").partition("_")
    if row.isdecimal() and column.isdecimal() and max(int(row), int(column)) < len(result.classes):
        return int(row), int(column)
    return worst_cell(result)


def code(plan: Plan, results: Iterable[Result | DeclinedError], shows: str) -> None:
    settings = plan.settings
    is_own = galleries.is_own(settings.source)
    recipes = [result.recipe for result in results if isinstance(result, Result)]
    with st.expander("Python that reproduces this"):
        if is_own:
            st.caption("Save the gallery first, as gallery.faces beside the script.")
        source = "gallery.faces" if is_own else settings.source
        st.code(to_python(source, settings.label, recipes, plan.split, shows))
