from dataclasses import replace

import numpy as np
import pytest

from facecore import FacecoreError, Gallery, load_gallery
from facecore.galleries.joining import join


def of(title, **people):
    gallery = Gallery.empty(title)
    for name, images in people.items():
        gallery = gallery.add(list(images), {"person": name})
    return gallery


def test_a_name_in_two_sources_is_reported_and_merged_or_kept_apart(orl):
    a = of("a", Ada=orl.images[:2], Bo=orl.images[10:12])
    b = of("b", ada=orl.images[2:4], Cy=orl.images[20:21])
    joined = join([a, Gallery.empty(), b])
    assert joined.classes("person") == {"Ada": [0, 1, 4, 5], "Bo": [2, 3], "Cy": [6]}
    assert np.array_equal(joined.images, np.concatenate([a.images, b.images]))
    assert joined.report.shared == (("Ada", "it occurs in a and b, taken as one person"),)
    apart = join([a, b], keep_apart=True)
    assert set(apart.classes("person")) == {"Ada (a)", "ada (b)", "Bo", "Cy"}


def test_every_photo_keeps_a_name_of_its_own(orl):
    joined = join([of("g", Ada=orl.images[n : n + 1]) for n in range(3)])
    assert [photo.name for photo in joined.photos] == ["Ada/1", "Ada/1 (2)", "Ada/1 (3)"]
    assert "g and g (2) and g (3)" in joined.report.shared[0][1]


def test_two_copies_of_orl_hold_it_once_with_its_credit_and_light(orl):
    a, b = (orl.add([orl.images[n].T], {"person": name}) for n, name in enumerate(("Ada", "Bo")))
    joined = join([a, b])
    assert (len(joined), joined.report.shared, joined.credit) == (402, (), orl.credit)
    assert "400 photos" in joined.report.skipped[0][1]
    assert np.array_equal(joined.task("lighting").images, orl.task("lighting").images)


def test_a_whole_set_is_cropped_to_match_the_rest(orl):
    whole = load_gallery(framing="whole").remove(range(6, 400))
    joined = join([whole, of("mine", Ada=orl.images[390:])])
    assert joined.framing == orl.framing
    distances = np.abs(joined.images[:6, None].astype(int) - orl.images[:20]).mean(axis=(2, 3))
    assert distances.argmin(axis=1).tolist() == list(range(6))
    assert join([whole, whole]).framing == whole.framing


def test_sizes_meet_at_the_smallest(orl):
    small = load_gallery(size="32").remove(range(2, 400))
    joined = join([of("mine", Ada=orl.images[:2]), small])
    assert np.abs(joined.images[:2].astype(int) - small.images).mean() < 3


def test_the_limit_on_photos_holds(orl):
    pixels = np.random.default_rng(0).integers(0, 256, (2, 5001, 8, 8), np.uint8)
    half = replace(load_gallery(size="8"), photos=orl.photos[:1] * 5001)
    with pytest.raises(FacecoreError, match="10,000"):
        join([replace(half, images=images) for images in pixels])
