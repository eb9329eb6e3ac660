"""A verdict in plain words, for one photo or for a video."""

from collections import Counter, deque
from collections.abc import Mapping
from dataclasses import dataclass

from facecore.galleries.task import PERSON
from facecore.training.verdict import Verdict
from facecore.words import listed

WINDOW, TO_NAME, TO_KEEP = 7, 4, 3  # frames


@dataclass(frozen=True)
class Answer:
    headline: str
    state: str = "nobody"  # or "named", or "unsure"
    tag: str = ""  # short enough to go on a box round the face
    name: str | None = None


def answer(verdict: Verdict, label: str) -> Answer:
    name = verdict.candidate
    if label != PERSON:  # a resemblance, and no claim about the person
        return Answer(f"Most like the “{name}” photos", "named", name, name)
    tag = {"named": name, "unsure": f"{name}?", "nobody": "Unknown"}[verdict.state]
    return Answer(verdict.headline, verdict.state, tag, verdict.label)


def why_missed(name: str, by_pixels: Mapping[str, Verdict]) -> str:
    """Explain the methods, by title, that do not give the name that the strongest one gives."""
    missed = {title: verdict for title, verdict in by_pixels.items() if verdict.label != name}
    if not missed:
        return ""
    near = all(verdict.candidate == name for verdict in missed.values())
    reason = (
        "light and pose move its pixels past the threshold"
        if near
        else "pixels change more with light and pose than with the person"
    )
    verb = "misses" if len(missed) == 1 else "miss"
    return f"{listed(list(missed))} {verb} this photo because {reason}; try Look at: edges."


class SteadyAnswer:
    """A name takes more of the last frames to appear than to stay, so it does not flicker."""

    def __init__(self) -> None:
        self._recent: deque[Answer] = deque(maxlen=WINDOW)
        self._name: str | None = None

    def after(self, latest: Answer) -> Answer:
        self._recent.append(latest)
        names = Counter(one.name for one in self._recent if one.name is not None)
        if names and max(names.values()) >= TO_NAME:
            self._name = names.most_common(1)[0][0]
        elif self._name is None or names[self._name] < TO_KEEP:
            self._name = None
        agreeing = Counter(one for one in self._recent if one.name == self._name)
        if len(self._recent) < TO_NAME or not agreeing:
            return Answer("Looking…", "unsure")
        return agreeing.most_common(1)[0][0]
