"""The sidebar that every page shares. Each choice is held in the URL."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from facecore import recipe as recipes
from facecore.galleries.gallery import SIMULATED, Gallery
from facecore.galleries.task import PERSON
from facecore.recipe import PRESETS, TITLES, Recipe
from facecore.teaching.lesson import Lesson
from facecore.ui import shelf
from facecore.ui.cache import own_lesson, shared_lesson
from facecore.ui.markup import plain

FRONT = {"pca": "PCA", "pca90": "90% PCA", "dpca": "DPCA", "more": "More"}
VERDICTS = ("pca", "pca90", "dpca", "best")
OTHERS = {name: TITLES[name] for name in PRESETS if name not in FRONT} | {
    "custom": "Your own recipe"
}
# Any other label was named by a visitor, and stays out of links.
PUBLIC_LABELS = {
    PERSON,
    "expression",
    "glasses",
    "lighting",
    "condition",
    "gender",
    "occlusion",
}


@dataclass(frozen=True)
class Settings:
    source: str
    gallery: Gallery
    label: str
    method: str
    cutoff: float
    distance: str
    custom: Recipe | None

    @property
    def lesson(self) -> Lesson:
        find = own_lesson if self.source in shelf.own() else shared_lesson
        return find(self.gallery, self.label)

    @property
    def recipe(self) -> Recipe:
        return self.recipe_for(self.method)

    @property
    def title(self) -> str:
        return self.title_of(self.method)

    @property
    def subject(self) -> str:
        return f"{self.gallery.title} · {self.gallery.label_title(self.label)}"

    @property
    def shown(self) -> dict[str, Recipe]:
        """The four standing verdicts, and the chosen method if it is another."""
        return {self.title_of(name): self.recipe_for(name) for name in (*VERDICTS, self.method)}

    def recipe_for(self, method: str) -> Recipe:
        recipe = self.custom if method == "custom" and self.custom else PRESETS[method]
        if method == "best":  # one fixed recipe, distance included
            return recipe
        # Left alone where unused, so that moving the cut-off refits nothing else.
        cutoff = self.cutoff if recipe.selection != "all" else recipe.cutoff
        return replace(recipe, cutoff=cutoff, distance=self.distance)

    def title_of(self, method: str) -> str:
        return f"{self.cutoff:.0%} PCA" if method == "pca90" else TITLES.get(method, "Your recipe")


def current() -> Settings:
    settings: Settings = st.session_state["settings"]
    return settings


def choose(label: str, options: Mapping[str, str], key: str, default: str = "", **more: Any) -> str:
    """A list of named options, held in the URL."""
    index = list(options).index(default) if default else 0
    more.setdefault("bind", "query-params")
    chosen = st.selectbox(label, list(options), index, lambda name: options[name], key=key, **more)
    return str(chosen)


def draw() -> None:
    if "next gallery" in st.session_state:
        st.session_state["gallery"] = st.session_state.pop("next gallery")
    source = choose("Gallery", shelf.titles(), "gallery")
    gallery = shelf.open_gallery(source)
    labels = {
        name: gallery.label_title(name) if gallery.notes.get(name) == SIMULATED else name
        for name in gallery.label_names or [PERSON]
    }
    if set(labels) <= PUBLIC_LABELS:
        label = choose("Task", labels, "task", help="The label to recognise.")
    else:
        label = choose("Task", labels, "own task", bind=None)

    method = st.segmented_control(
        "Method",
        list(FRONT),
        default="dpca",
        required=True,
        format_func=lambda name: FRONT[name],
        key="method",
        bind="query-params",
        width="stretch",
        size="small",
        help="PCA keeps every component, 90% PCA those with the most variance, and DPCA those "
        "that an SVM finds most useful.",
    )
    method = choose("Other method", OTHERS, "other") if method == "more" else str(method)
    custom = _custom_recipe() if method == "custom" else None
    cutoff = st.slider(
        "Cut-off",
        50,
        99,
        90,
        format="%d%%",
        key="cutoff",
        bind="query-params",
        help="The share of the variance (90% PCA) or of the SVM weight (DPCA) to keep.",
    )
    distance = choose("Distance", recipes.DISTANCES, "distance", help="Best always uses cosine.")
    st.session_state["settings"] = Settings(
        source, gallery, label, method, cutoff / 100, distance, custom
    )

    with st.container():
        for name, mine in shelf.own().items():
            if mine.unsaved:
                st.warning(
                    f"{name} is unsaved. Save it on the Gallery page before you close "
                    "or reload this tab."
                )
        if message := st.session_state.pop("done", ""):
            st.toast(plain(message), icon=":material/check:")
    st.caption(
        "For learning, not for security. Photos stay in this server's memory, for you alone."
    )


def _custom_recipe() -> Recipe:
    parts: dict[str, Any] = {
        "light": choose("Light", recipes.LIGHTS, "light"),
        "features": choose("Features", recipes.FEATURES, "features"),
        "subspace": choose("Subspace", recipes.SUBSPACES, "subspace", "pca"),
    }
    if parts["subspace"] in recipes.FUSIONS:
        parts["second"] = choose("Fused with", recipes.FEATURES, "second", "dct")
    if parts["subspace"] == "pca":
        parts["selection"] = choose("Components chosen by", recipes.SELECTIONS, "selection")
        if parts["selection"] == "drop-first":
            parts["skip"] = st.number_input("Drop", 1, 50, 3, key="skip", bind="query-params")
    if parts["subspace"] not in recipes.UNCOUNTED:
        label = "Components (0 is automatic)"
        parts["components"] = (
            st.number_input(label, 0, 5000, key="components", bind="query-params") or None
        )
    if parts["subspace"] != "vote":
        parts["classifier"] = choose("Classifier", recipes.CLASSIFIERS, "classifier")
        if parts["classifier"] == "nearest":
            parts["neighbours"] = st.number_input(
                "Neighbours", 1, 25, key="neighbours", bind="query-params"
            )
    return Recipe(**parts)
