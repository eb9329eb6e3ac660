import cv2
import numpy as np
import pytest

from facecore.errors import FacecoreError
from facecore.galleries.gallery import Gallery
from facecore.galleries.sitting import Sitting
from facecore.imaging import video
from tests.helpers import scene


def test_a_burst_keeps_each_pose_once_and_no_blurred_frame(frames):
    poses = [scene(frames[at], 2) for at in (2, 4, 6)]
    blurred = cv2.GaussianBlur(scene(frames[8], 2), (0, 0), 5)
    sitting = Sitting(Gallery.empty())
    for frame in [*[poses[0]] * 8, blurred, *poses[1:] * 2]:
        assert sitting.offer_frame(frame)
    assert sitting.review() == []
    cut = [sitting.gallery.framing.cut(p, sitting.gallery.locate(p)[0]) for p in poses]
    alike = video.outlines([shot.crop for shot in sitting.kept]) @ video.outlines(cut).T
    assert set(alike.argmax(axis=1)) == {0, 1, 2}
    assert len(sitting.kept) <= 5
    assert alike.max(axis=1).min() > 0.97


def test_varied_frames_are_spread_over_the_poses(orl):
    noise = np.random.default_rng(0).integers(0, 40, (30, 64, 64), np.uint8)
    crops = [orl.images[0] // 2 + speckle for speckle in noise] + list(orl.images[1:4])
    assert video.varied(crops, 4)[1:] == [30, 31, 32]


def test_photos_that_are_left_out_say_why(frames):
    sitting = Sitting(Gallery.empty())
    with pytest.raises(FacecoreError, match="no face"):
        sitting.offer_photo("wall", np.full((200, 200), 90, np.uint8))
    for name, at in (("a", 0), ("b", 1), ("c", 0)):
        sitting.offer_photo(name, scene(frames[at], 2))
    sitting.offer_photo("d", cv2.GaussianBlur(scene(frames[3], 2), (0, 0), 5))
    sitting.offer_photo("e", np.hstack([scene(frames[4], 2), scene(frames[20], 2)]))
    assert sitting.review() == [
        "c is left out: it repeats a.",
        "d is left out: it is blurred.",
        "e has 2 faces. The most prominent is taken.",
    ]
    assert [shot.name for shot in sitting.kept] == ["a", "b", "e"]
