import shutil
from dataclasses import astuple
from queue import SimpleQueue

import numpy as np
import pytest

from facecore.imaging import detect
from facecore.imaging.detect import find_faces, follow_face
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
