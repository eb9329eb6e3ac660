"""Ask the faces: under the right clue, photos that share a label look alike."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from random import Random

import numpy as np

from facecore.arrays import Floats, Pixels
from facecore.errors import FacecoreError
from facecore.galleries.clues import Clue
from facecore.imaging.crop import FACE_SHAPE, crop, resize
from facecore.imaging.detect import find_faces
from facecore.imaging.features import gabor, hog
from facecore.work import in_parallel

PAIRS = 24
CHANCE, ALIKE = 0.5, 0.72  # unposed photos of one person reach about the second
LARGEST_CROP = 200  # pixels a side: a smaller picture is compared as it is
Pair = tuple[int, int]


def support(rivals: Sequence[Clue], loaders: Sequence[Callable[[], Pixels]]) -> list[float]:
    """Return what to add to each clue's weight: -2 if its groups look no more alike than chance.

    It levels off near 2, because photos in one pose or light can be as alike as a person's.
    """
    pairs = [_telling_pairs(clue, rivals) for clue in rivals]
    sample = sorted({position for found in pairs for pair in found for position in pair})
    described = zip(sample, in_parallel(lambda at: _describe(loaders[at]), sample), strict=True)
    rows = {position: row for position, row in described if row is not None}
    changes = []
    for clue, found in zip(rivals, pairs, strict=True):
        ranks = []
        for a, b in found:
            # Strangers in the same pose would seem nearer than the same person in another.
            apart = [
                r for r in rivals if len(r.counts) > 1 and (r is clue or r.values[a] != r.values[b])
            ]
            others = [
                row for at, row in rows.items() if all(r.values[at] != r.values[a] for r in apart)
            ]
            if a in rows and b in rows and others and clue in apart:
                ranks.append(np.mean(np.array(others) @ rows[a] < rows[b] @ rows[a]))
        nearer = float(np.mean(ranks)) if ranks else CHANCE
        change = 4 * (np.clip(nearer, CHANCE, ALIKE) - CHANCE) / (ALIKE - CHANCE) - 2
        change += 2 * max(0, nearer - ALIKE)
        # Two groups can be alike by luck, and it takes many pairs to show that there is none.
        groups = len({clue.values[a] for a, _ in found})
        changes.append(float(change * min(1, groups / 4 if change > 0 else len(ranks) / 12)))
    return changes


def _telling_pairs(clue: Clue, rivals: Sequence[Clue]) -> list[Pair]:
    """Pairs that this clue puts together and as few as possible of the others do."""
    groups = defaultdict(list)
    for position, value in enumerate(clue.values):
        groups[value].append(position)
    paired = [at for value, group in groups.items() if value and len(group) > 1 for at in group]
    random, pairs = Random(0), {}
    for a in random.choices(paired, k=20 * PAIRS) if paired else ():
        if (b := random.choice(groups[clue.values[a]])) != a:
            pairs[min(a, b), max(a, b)] = sum(r.values[a] == r.values[b] != "" for r in rivals)
    fewest = min(pairs.values(), default=0)
    return [pair for pair, shared in pairs.items() if shared == fewest][:PAIRS]


def _describe(load: Callable[[], Pixels]) -> Floats | None:
    """The edges of the face, and of the whole picture, in which hair and clothes count too."""
    try:
        photo = load()
    except FacecoreError:
        return None
    face = whole = resize(photo, FACE_SHAPE)
    if (scale := LARGEST_CROP / max(photo.shape)) < 1:
        height, width = (max(1, round(side * scale)) for side in photo.shape)
        small = resize(photo, (height, width))
        face = next((crop(small, found) for found in find_faces(small)), whole)
    return np.hstack([gabor(face[None]), 0.5 * hog(whole[None])]).ravel()
