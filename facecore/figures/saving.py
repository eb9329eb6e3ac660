"""What lets an exhibit show itself in a notebook, and be saved as a picture."""

import base64
from abc import ABC, abstractmethod
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

from facecore.errors import FacecoreError

if TYPE_CHECKING:
    from facecore.figures.exhibit import Exhibit

PICTURE_KINDS = ("png", "svg")
SCREEN_DPI = 100


class Savable(ABC):
    @abstractmethod
    def still(self) -> "Exhibit":
        """This as it goes on paper, where nothing can be moved."""

    def picture(self, kind: str, *, title: bool = True, dpi: int = 300) -> bytes:
        from facecore.figures.printing import printed  # Matplotlib is slow to load

        exhibit = self.still()
        if kind not in PICTURE_KINDS:
            raise FacecoreError(f"A figure is saved as .png or .svg, not as '.{kind}'.")
        if exhibit.is_blank:
            raise FacecoreError(f"There is no picture to save: {exhibit.notice}")
        return printed(exhibit, kind, title=title, dpi=dpi)

    def save(self, path: str | Path, *, title: bool = True) -> None:
        """Write a .png or .svg file. Leave out the `title` where a caption will stand."""
        Path(path).write_bytes(self.picture(Path(path).suffix[1:].lower(), title=title))

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        exhibit = self.still()
        shown = {"text/plain": f"{exhibit.title}. {exhibit.notice}"}
        if not exhibit.is_blank:
            png = base64.b64encode(exhibit.picture("png", dpi=SCREEN_DPI)).decode()
            image = f'<img src="data:image/png;base64,{png}" alt="{escape(exhibit.title)}">'
            shown |= {"image/png": png, "text/html": f"{image}<p>{escape(exhibit.notice)}</p>"}
        return shown
