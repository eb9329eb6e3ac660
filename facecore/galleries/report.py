"""What became of each file of a source. A gallery carries its own."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from facecore.words import counted

if TYPE_CHECKING:
    from facecore.galleries.framing import Framing
    from facecore.galleries.gallery import Gallery

Remarks = tuple[tuple[str, str], ...]  # each a name, and what there is to say of it
SAVED, BUNDLED = "a saved gallery", "the bundled gallery"


@dataclass(frozen=True)
class Report:
    """`reading` completes "12 photos read as ..."."""

    reading: str
    skipped: Remarks = ()
    flagged: Remarks = ()  # kept, but worth knowing
    shared: Remarks = ()  # people whom several joined sources name
    # The key and outline of each other reading. They need the source, so they are not saved.
    others: Remarks = field(default=(), compare=False)

    def summary(self, gallery: "Gallery") -> str:
        return (
            f"{counted(len(gallery), 'photo')} read as {self.reading}: "
            f"{framing_phrase(gallery.framing)}. {len(self.skipped):,} skipped."
        )

    def rows(self) -> list[tuple[str, str, str]]:
        """Return what happened, to whom or to which file, and why."""
        kinds = (("Shared name", self.shared), ("Skipped", self.skipped), ("Kept", self.flagged))
        return [(outcome, *remark) for outcome, remarks in kinds for remark in remarks]


def framing_phrase(framing: "Framing") -> str:
    how = "used whole, as they are" if framing.whole else "faces found and cropped"
    return f"{how}, at {framing.shape[1]}x{framing.shape[0]}"
