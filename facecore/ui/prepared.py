"""The gallery that `facecore app --gallery` opens on. Every visitor sees it."""

from facecore.galleries.gallery import Gallery
from facecore.galleries.load import load_gallery

SOURCE = "prepared"  # its name in links
gallery: Gallery | None = None


def load(source: str) -> None:
    global gallery
    gallery = None if source == "orl" else load_gallery(source)
