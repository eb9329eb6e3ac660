"""What the server keeps between clicks."""

from dataclasses import dataclass, field

import streamlit as st

from facecore.galleries.downloads import SETS
from facecore.galleries.gallery import Gallery
from facecore.galleries.load import load_gallery
from facecore.galleries.task import PERSON
from facecore.lesson import Lesson
from facecore.memo import Memo
from facecore.training.fold import Fold


@dataclass(eq=False)
class _Visitor:
    """The lessons, by label, of the one gallery of their own that a visitor last used."""

    digest: str = ""
    lessons: dict[str, Lesson] = field(default_factory=dict)


_galleries = Memo()
_shared_lessons = Memo()


@st.cache_resource(scope="session", show_spinner=False)
def _visitor() -> _Visitor:
    """Unlike session state, this goes as soon as the tab closes."""
    return _Visitor()


def public_gallery(name: str) -> Gallery:
    """The bundled gallery or a downloaded set, which every visitor may see."""
    return _galleries.get(name, lambda: load_gallery(SETS[name].path if name in SETS else name))


def shared_lesson(gallery: Gallery, label: str) -> Lesson:
    return _shared_lessons.get((gallery.digest, label), lambda: Lesson(gallery.task(label)))


def bundled_twin(fold: Fold) -> Fold | None:
    """A copy of ORL, less the one photo that was added to it, needs no models of its own."""
    if fold.task.label != PERSON:
        return None
    bundled = shared_lesson(public_gallery("orl"), PERSON).whole
    return bundled if fold.trains_like(bundled) else None


def own_lesson(gallery: Gallery, label: str) -> Lesson:
    visitor = _visitor()
    if visitor.digest != gallery.digest:
        visitor.digest, visitor.lessons = gallery.digest, {}
    if label not in visitor.lessons:
        visitor.lessons[label] = Lesson(gallery.task(label))
    return visitor.lessons[label]


def forget_visitor() -> None:
    """Drop everything that was fitted on this visitor's photos."""
    visitor = _visitor()
    visitor.digest, visitor.lessons = "", {}
