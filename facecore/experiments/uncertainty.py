"""How far an accuracy would move with other people.

One person's photos tend to be right or wrong together, so people are the unit, not photos.
"""

import numpy as np
from scipy.special import ndtri, stdtrit

from facecore.arrays import Floats, Indices, Mask

Z = float(ndtri(0.975))


def wilson(share: float, count: float) -> tuple[float, float]:
    """The 95% Wilson interval for a share measured on `count` independent trials."""
    centre = share + Z**2 / (2 * count)
    reach = Z * np.sqrt(share * (1 - share) / count + Z**2 / (4 * count**2))
    low, high = (float(end / (1 + Z**2 / count)) for end in (centre - reach, centre + reach))
    return max(0.0, min(low, share)), min(1.0, max(high, share))


def interval_by_person(
    correct: Mask, people: Indices, photos: int | None = None
) -> tuple[float, float]:
    """The 95% interval for the share of `correct`, whose rows belong to these `people`.

    Leaving out each person in turn (the jackknife) measures how much the share varies. That gives
    the number of independent photos that the test is worth, for Wilson's interval (Korn and
    Graubard, 1998). `photos` is the number of different photos, where repeats test some again.
    """
    person = np.unique(people, return_inverse=True)[1]
    tried, right = np.bincount(person), np.bincount(person, correct)
    share, count, photos = float(correct.mean()), len(tried), photos or len(correct)
    if count == 1 or count == photos:
        return wilson(share, count)
    without_each = (right.sum() - right) / (tried.sum() - tried)
    variance = (count - 1) * without_each.var()
    measured = max(1.0, variance * photos / max(share * (1 - share), 1e-12))
    # A few mistakes say little about how they cluster, so one more is taken to fail a whole person.
    rarer, whole_person = (
        photos * min(share, 1 - share),
        photos * np.sum(tried**2) / tried.sum() ** 2,
    )
    clustering = (rarer * measured + whole_person) / (rarer + 1)
    return wilson(share, photos / clustering * (Z / stdtrit(count - 1, 0.975)) ** 2)


def chance_of_lead(leads: Floats, people: Indices) -> float:
    """The chance of so large a total lead, if each person's could as well have gone the other way.

    This is the exact sign-flip test. With one photo a person it is McNemar's.
    """
    by_person = np.rint(np.bincount(people, leads)).astype(int)
    sizes = np.abs(by_person[by_person != 0])
    chances = np.ones(1)  # of each total that the first method could have won
    for size in sizes:
        chances = (np.pad(chances, (0, size)) + np.pad(chances, (size, 0))) / 2
    totals = 2 * np.arange(len(chances)) - sizes.sum()
    return min(1.0, float(chances[np.abs(totals) >= abs(by_person.sum())].sum()))
