"""The settings that the pages share, and their controls in the sidebar."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import streamlit as st

from facecore import catalogue
from facecore.galleries.gallery import SIMULATED, Gallery
from facecore.galleries.task import PERSON
from facecore.lesson import VERDICTS, Lesson
from facecore.recipe import PRESETS, TITLES, Recipe
from facecore.ui import browser_store, controls, galleries, links, picks, rooms
from facecore.ui.cache import own_lesson, shared_lesson
from facecore.ui.controls import Options
from facecore.ui.galleries import OF_A_GALLERY, OF_A_TASK
from facecore.ui.markup import plain
from facecore.ui.recipe_form import ask_recipe

FRONT = {"pca": "PCA", "pca90": "90% PCA", "dpca": "DPCA"}
DEFAULT_METHOD = "dpca"
PICKED = "picked"  # the method of the components chosen on the board
LOOKS = {"pixels": "pixels", "hog": "edges"}
OTHERS = {name: TITLES[name] for name in PRESETS if name not in FRONT} | {
    "custom": "Your own recipe"
}
# Any other label was named by a visitor, and goes into links by its number.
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
    features: str = "pixels"
    pick: Recipe | None = None

    @property
    def lesson(self) -> Lesson:
        if galleries.is_room(self.source):
            return rooms.lesson(self.gallery)
        find = own_lesson if galleries.is_own(self.source) else shared_lesson
        return find(self.gallery, self.label)

    @property
    def recipe(self) -> Recipe:
        return self.recipe_for(self.method)

    @property
    def title(self) -> str:
        return self.title_of(self.method)

    @property
    def subject(self) -> str:
        return f"{galleries.titles()[self.source]} · {self.gallery.label_title(self.label)}"

    @property
    def shown(self) -> dict[str, Recipe]:
        """The four standing verdicts, and the chosen method if it is another."""
        return {self.title_of(name): self.recipe_for(name) for name in (*VERDICTS, self.method)}

    def recipe_for(self, method: str) -> Recipe:
        recipe = {"custom": self.custom, PICKED: self.pick}.get(method) or PRESETS[method]
        if method == "best":  # one fixed recipe, distance included
            return recipe
        return self.applied_to(recipe)

    def applied_to(self, recipe: Recipe) -> Recipe:
        """The recipe with the sidebar's choices, except where it makes its own."""
        chosen = {"cutoff": self.cutoff, "distance": self.distance}
        if recipe.subspace != "none":  # such a recipe is named for its features
            chosen["features"] = self.features
        return recipe.tuned(**chosen | recipe.changes)

    def title_of(self, method: str) -> str:
        own = {"pca90": f"{self.cutoff:.0%} PCA", "custom": "Your recipe", PICKED: "Your pick"}
        return own.get(method) or TITLES[method]


def current() -> Settings:
    settings: Settings = st.session_state["settings"]
    return settings


def draw(shown: Collection[str]) -> None:
    """Read every setting from the address, and draw the controls of those in `shown`."""

    def pick(label: str, options: Options, key: str, **more: Any) -> str:
        if key in shown:
            return controls.select(label, options, key, **more)
        return links.choice(key, options)

    sources = galleries.titles()
    if st.session_state.get("gallery titles") != sources:  # or the box would keep an old title
        st.session_state.update({"gallery titles": sources, "gallery": None})
    source = pick("Gallery", sources, "gallery", clears=OF_A_GALLERY)
    gallery = galleries.open_gallery(source)
    names = gallery.label_names or [PERSON]
    labels = {name if name in PUBLIC_LABELS else f"label{n}": name for n, name in enumerate(names)}
    titles = {
        key: gallery.label_title(name) if gallery.notes.get(name) == SIMULATED else name
        for key, name in labels.items()
    }
    label = labels[pick("Task: what to tell apart", titles, "task", clears=OF_A_TASK)]

    picked = picks.linked()
    others = ({PICKED: "Your pick on Rankings"} if picked else {}) | OTHERS
    usual = PICKED if picked else DEFAULT_METHOD
    method = links.choice("method", FRONT | others, usual)
    custom, features = None, "pixels"
    if "method" in shown:
        _method_buttons(method, usual, others)
        if method == "custom":
            custom = ask_recipe(controls.select, controls.number)
    if "features" in shown or ("method" in shown and not custom):
        hint = "Edges (HOG) depend less on light than pixels do, so they suit real photos."
        features = controls.buttons(
            "Look at", LOOKS, "features", width="stretch", size="small", help=hint
        )
    cutoff = links.read("cutoff", _percent, 90)
    if "cutoff" in shown:
        st.slider(
            "Cut-off",
            50,
            99,
            cutoff,
            format="%d%%",
            help="The share of the variance (90% PCA) or of the SVM weight (DPCA) to keep.",
            **controls.bound("cutoff", cutoff, 0.9, lambda percent: percent / 100),
        )
    distance = pick(
        "Distance",
        catalogue.labels(catalogue.DISTANCES),
        "distance",
        help="Best always uses cosine.",
    )
    st.session_state["settings"] = Settings(
        source, gallery, label, method, cutoff / 100, distance, custom, features, picked
    )
    if not shown:
        return

    browser_store.offer_to_forget()
    if message := st.session_state.pop("done", ""):
        st.toast(plain(message), icon=":material/check:")


def hide(*keys: str) -> None:
    """Put away those of a page's controls that do not act on its open tab."""
    st.html(f"<style>{', '.join(f'.st-key-{key}' for key in keys)} {{ display: none; }}</style>")


def _percent(text: str) -> int:
    """Read a share as the command takes it, or as a percentage."""
    try:
        return round(100 * links.number_in(text, 0.5, 0.99))
    except ValueError:
        return round(links.number_in(text.removesuffix("%"), 50, 99))


def _method_buttons(method: str, usual: str, others: Options) -> None:
    def named(button: str) -> str:
        return next(iter(others)) if button == "more" else button

    buttons, pressed = FRONT | {"more": "More"}, method if method in FRONT else "more"
    st.segmented_control(
        "Method",
        list(buttons),
        default=pressed,
        required=True,
        format_func=lambda name: buttons[name],
        width="stretch",
        size="small",
        help="PCA keeps every component, 90% PCA those with the most variance, and DPCA those "
        "that an SVM finds most useful.",
        **controls.bound("method", pressed, usual, named),
    )
    if method in others:
        st.session_state["other"] = method
        st.selectbox(
            "Other method",
            list(others),
            list(others).index(method),
            format_func=lambda name: others[name],
            key="other",
            on_change=lambda: links.write(method=_unless(usual, st.session_state["other"])),
        )


def _unless(usual: str, method: str) -> str | None:
    return None if method == usual else method
