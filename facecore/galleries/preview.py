"""What a reading would import: its counts, and a few faces under some of its labels."""

from collections import Counter
from dataclasses import dataclass

from natsort import natsorted

from facecore.arrays import Pixels, Shape
from facecore.galleries.building import frame_photo, framing_for, labelled
from facecore.galleries.framing import spread
from facecore.galleries.readings import Reading
from facecore.galleries.report import framing_phrase
from facecore.galleries.survey import Survey
from facecore.galleries.task import PARTS, PERSON
from facecore.galleries.vocabulary import is_split
from facecore.words import counted
from facecore.work import in_parallel

GROUPS, FACES = 8, 3


@dataclass(frozen=True)
class Preview:
    facts: str
    groups: list[tuple[str, int, list[Pixels]]]  # a label, its count, and faces as they will be cut


def preview(survey: Survey, reading: Reading, framing: str, shape: Shape | None) -> Preview:
    positions, chosen = labelled(survey, reading), framing_for(survey, reading, framing, shape)
    members: dict[str, list[int]] = {}
    for at in positions:
        if value := reading.main.values[at]:
            members.setdefault(value, []).append(at)
    names = natsorted(members)
    shown = {
        name: [members[name][at] for at in spread(len(members[name]), FACES)]
        for name in (names[at] for at in spread(len(names), GROUPS))
    }
    wanted = [at for group in shown.values() for at in group]
    framed = in_parallel(lambda at: frame_photo(survey.loaders[at], chosen), wanted)
    faces = {at: got[0] for at, got in zip(wanted, framed, strict=True) if not isinstance(got, str)}

    sizes = sorted({len(group) for group in members.values()})
    each = f"{sizes[0]:,}" + f" to {sizes[-1]:,}" * (len(sizes) > 1)
    facts = [f"{counted(len(positions), 'photo')}, {each} of each: {framing_phrase(chosen)}."]
    if is_split(parts := Counter(survey.parts[at] for at in positions)):
        listed = ", ".join(f"{parts[part]:,} {part}" for part in PARTS if parts[part])
        facts.append(f"Its own split is kept: {listed}.")
    labels = dict.fromkeys(label for at in positions for label in reading.rows[at])
    if others := [label for label in labels if label != PERSON]:
        listed = ", ".join(others[:6]) + "…" * (len(others) > 6)
        facts.append(f"{'Also labelled' if PERSON in labels else 'Labelled'} by {listed}.")
    if left := len(survey.names) - len(positions):
        facts.append(f"{counted(left, 'photo')} with no label will be skipped.")
    if len(names) > len(shown):
        facts.append(f"{len(shown)} of the {len(names):,} labels are shown.")
    groups = [
        (name, len(members[name]), [faces[at] for at in group if at in faces])
        for name, group in shown.items()
    ]
    return Preview(" ".join(facts), groups)
