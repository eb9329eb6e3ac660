"""What the server keeps between clicks. Every store is bounded."""

from facecore.galleries.downloads import SETS
from facecore.galleries.gallery import Gallery
from facecore.galleries.load import load_gallery
from facecore.memo import Memo
from facecore.teaching.lesson import Lesson

_galleries = Memo(4)
_shared_lessons = Memo(6)
# Apart, so that visitors' own galleries cannot push out the one that the class is using.
_private_lessons = Memo(6)


def public_gallery(name: str) -> Gallery:
    """The bundled gallery or a downloaded set, which every visitor may see."""
    return _galleries.get(name, lambda: load_gallery(SETS[name].path if name in SETS else name))


def lesson_for(gallery: Gallery, label: str, *, shared: bool) -> Lesson:
    """The key is a digest of the whole gallery, so only someone who holds it can reach this."""
    lessons = _shared_lessons if shared else _private_lessons
    return lessons.get((gallery.digest, label), lambda: Lesson(gallery.task(label)))
