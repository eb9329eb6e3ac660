"""Make one gallery of several."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from facecore.arrays import Pixels
from facecore.galleries.framing import Framing
from facecore.galleries.gallery import SIMULATED, Gallery, Photo, check_room, loose
from facecore.galleries.report import Report
from facecore.galleries.task import PERSON, first_copies
from facecore.imaging.crop import resize
from facecore.imaging.detect import find_faces
from facecore.words import counted
from facecore.work import in_parallel


def join(
    galleries: Sequence[Gallery], *, title: str = "Joined gallery", keep_apart: bool = False
) -> Gallery:
    """Return all the photos, framed alike, in the order given. A repeated photo is kept once.

    A name that several galleries use is one person, or with `keep_apart` one person for each.
    Either way `report.shared` lists it, under the galleries' titles.
    """
    filled = [gallery for gallery in galleries if len(gallery)]
    if not filled:
        return Gallery.empty(title)
    framing, sources = _common_framing(filled), unique([gallery.title for gallery in filled])
    images = [image for gallery in filled for image in _reframed(gallery, framing)]
    photos = [(at, photo) for at, gallery in enumerate(filled) for photo in gallery.photos]

    # Two files that both began as ORL hold the same 400 photos.
    first_source: dict[tuple[int, str], int] = {}
    kept, repeats = [], [0] * len(filled)
    for position, ((at, photo), twin) in enumerate(zip(photos, first_copies(images), strict=True)):
        if first_source.setdefault((twin, loose(photo.labels.get(PERSON, ""))), at) == at:
            kept.append(position)
        else:
            repeats[at] += 1
    check_room(len(kept), framing.shape)
    photos = [photos[position] for position in kept]
    people, shared = _people(photos, sources, keep_apart)

    home = _home(filled)
    names = unique([photo.name for _, photo in photos])
    joined = tuple(
        replace(
            photo,
            name=name,
            labels={**photo.labels, PERSON: person} if person else photo.labels,
            outsider=photo.outsider or at not in home,
        )
        for (at, photo), name, person in zip(photos, names, people, strict=True)
    )
    reports = [(s, g.report) for s, g in zip(sources, filled, strict=True) if g.report]
    skipped = [(f"{s}: {name}", why) for s, report in reports for name, why in report.skipped]
    skipped += [
        (source, f"an earlier source already has {counted(count, 'photo')} of it")
        for source, count in zip(sources, repeats, strict=True)
        if count
    ]
    flagged = [(f"{s}: {name}", why) for s, report in reports for name, why in report.flagged]
    readings = "; ".join(f"{source} as {report.reading}" for source, report in reports[:3])
    readings = f" ({readings}{'…' * (len(reports) > 3)})" * bool(reports)
    return Gallery(
        title,
        np.array([images[position] for position in kept]),
        joined,
        framing,
        _once(gallery.credit for gallery in filled),
        _once(gallery.terms for gallery in filled),
        {label: note for gallery in filled for label, note in gallery.notes.items()},
        Report(
            f"{counted(len(filled), 'source')} joined{readings}",
            (*skipped,),
            (*flagged,),
            (*shared,),
        ),
    )


def unique(names: Sequence[str]) -> list[str]:
    """Number the second and later uses of a name: "Ada", "Ada (2)"."""
    taken, seen, result = set(names), set(), []
    numbers: dict[str, itertools.count[int]] = defaultdict(lambda: itertools.count(2))
    for name in names:
        free = name
        if name in seen:
            free = next(new for n in numbers[name] if (new := f"{name} ({n})") not in taken)
        seen.add(name)
        taken.add(free)
        result.append(free)
    return result


def _people(
    photos: list[tuple[int, Photo]], sources: list[str], keep_apart: bool
) -> tuple[list[str], list[tuple[str, str]]]:
    """Return each photo's person, and a remark on each name that several sources use."""
    spellings: dict[str, dict[int, str]] = defaultdict(dict)
    for at, photo in photos:
        if name := photo.labels.get(PERSON):
            spellings[loose(name)].setdefault(at, name)
    people = []
    for at, photo in photos:
        name = photo.labels.get(PERSON, "")
        if len(uses := spellings.get(loose(name), {})) > 1:
            name = f"{name} ({sources[at]})" if keep_apart else uses[min(uses)]
        people.append(name)
    outcome = "kept apart" if keep_apart else "taken as one person"
    return people, [
        (uses[min(uses)], f"it occurs in {' and '.join(sources[at] for at in uses)}, {outcome}")
        for uses in spellings.values()
        if len(uses) > 1
    ]


def _home(galleries: list[Gallery]) -> set[int]:
    """The galleries whose photos are not outsiders. Only those are shaded by a simulated light."""
    simulated = {at for at, g in enumerate(galleries) if SIMULATED in g.notes.values()}
    return simulated or {max(range(len(galleries)), key=lambda at: len(galleries[at]))}


def _common_framing(galleries: list[Gallery]) -> Framing:
    """The smallest, so that no source is sharper than another; the face alone if they differ."""
    framings = sorted((gallery.framing for gallery in galleries), key=lambda f: min(f.shape))
    if all(_alike(framing, framings[0]) for framing in framings):
        return framings[0]
    side = min((min(f.shape) for f in framings if not f.whole), default=0)
    return Framing.of_faces((side, side)) if side else Framing.of_faces()


def _alike(a: Framing, b: Framing) -> bool:
    """Two halves of one cropped set differ a little in their typical face."""
    same_place = np.abs(a.face.corners() - b.face.corners()).max() < 0.1 * a.face.size
    return (a.whole, a.frame) == (b.whole, b.frame) and bool(same_place)


def _reframed(gallery: Gallery, target: Framing) -> Sequence[Pixels]:
    source = gallery.framing
    if _alike(source, target):
        same = source.shape == target.shape
        return [image if same else resize(image, target.shape) for image in gallery.images]

    def cut(image: Pixels) -> Pixels:
        frame = resize(image, source.frame)
        found = find_faces(frame) if source.whole else []
        # The faces of a cropped set are all near one size, so a much smaller one is a mistake.
        plausible = [face for face in found if face.size > 0.7 * source.face.size]
        return target.cut(frame, plausible[0] if plausible else source.face)

    return in_parallel(cut, gallery.images)


def _once(texts: Iterable[str]) -> str:
    return " ".join(dict.fromkeys(filter(None, texts)))
