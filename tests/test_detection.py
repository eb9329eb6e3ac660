import shutil
from dataclasses import astuple
from queue import SimpleQueue

import numpy as np
import pytest

from facecore.imaging import detect
from facecore.imaging.crop import crop
from facecore.imaging.detect import find_faces, follow_face
from facecore.imaging.exposure import light_advice
from tests.helpers import scene


def test_a_moving_face_is_followed_until_it_leaves(frames):
    photo = scene(frames[40])
    face = find_faces(photo)[0]
    for step in range(1, 4):
        moved = np.roll(photo, round(0.15 * face.size) * step, axis=1)
        face = follow_face(moved, face)
        assert astuple(face) == pytest.approx(astuple(find_faces(moved)[0]), abs=6)
    assert follow_face(np.full_like(photo, 90), face) is None


def test_the_cascade_loads_from_a_folder_with_any_name(frames, tmp_path, monkeypatch):
    expected = find_faces(frames[0])
    (folder := tmp_path / "Ζωή 顔").mkdir()
    shutil.copy(detect.CASCADE, folder)
    monkeypatch.setattr(detect, "CASCADE", folder / detect.CASCADE.name)
    monkeypatch.setattr(detect, "_idle_cascades", SimpleQueue())
    assert find_faces(frames[0]) == expected


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_turned_photo_gives_the_upright_crop(orl, frames, turns):
    for at in (0, 172):
        photo = scene(frames[at], zoom=2)
        turned = np.rot90(photo, -turns)
        (face,) = find_faces(turned)
        assert face.quarter_turns == turns
        plain, found = orl.framing.cut(photo, find_faces(photo)[0]), orl.framing.cut(turned, face)
        assert np.abs(plain.astype(int) - found).mean() < 5
        assert not any(face.quarter_turns for face in find_faces(turned, upright=True))


def dim(photo):
    return 0.12 * photo


def half_in_shadow(photo):
    return photo * np.interp(np.linspace(0, 1, photo.shape[1]), [0.47, 0.53], [0.15, 1])


def against_a_window(photo):
    y, x = np.ogrid[-1 : 1 : len(photo) * 1j, -1 : 1 : photo.shape[1] * 1j]
    head = np.exp(-((x / 0.55) ** 6) - (y / 0.8) ** 6)
    return 0.2 * photo * head + 255 * (1 - head)


@pytest.mark.parametrize(
    ("spoil", "advice"), [(dim, "dark"), (half_in_shadow, "shadow"), (against_a_window, "behind")]
)
def test_a_face_in_poor_light_is_found_followed_and_explained(frames, spoil, advice):
    for at in (0, 41, 283):
        photo = scene(frames[at], zoom=2)
        spoilt, plain = spoil(photo).astype(np.uint8), find_faces(photo)[0]
        for face in (find_faces(spoilt)[0], follow_face(spoilt, plain)):
            assert astuple(face) == pytest.approx(astuple(plain), abs=0.1 * plain.size)
        assert advice in light_advice(spoilt, face)
        assert advice in light_advice(spoilt)
        assert light_advice(photo, plain) == ""


def test_a_dim_face_is_brightened_and_a_plain_one_is_not(orl, frames):
    photo = scene(frames[0])
    face = find_faces(photo)[0]
    assert np.array_equal(orl.framing.cut(photo, face), crop(photo, face))
    brightened = orl.framing.cut(dim(photo).astype(np.uint8), face)
    assert np.abs(brightened.astype(int) - crop(photo, face)).mean() < 15
