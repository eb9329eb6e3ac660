"""What became of each file of a source. A gallery carries its own."""

from dataclasses import dataclass

Remarks = tuple[tuple[str, str], ...]  # each a name, and what there is to say of it
SAVED = "a saved gallery"


@dataclass(frozen=True)
class Report:
    """`reading` completes "12 photos read as ..."."""

    reading: str
    skipped: Remarks = ()
    flagged: Remarks = ()  # kept, but worth knowing
    shared: Remarks = ()  # people whom several joined sources name

    def rows(self) -> list[tuple[str, str, str]]:
        """Return what happened, to whom or to which file, and why."""
        kinds = (("Shared name", self.shared), ("Skipped", self.skipped), ("Kept", self.flagged))
        return [(outcome, *remark) for outcome, remarks in kinds for remark in remarks]
