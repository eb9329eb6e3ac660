import numpy as np
import pytest
from sklearn.decomposition import PCA

from facecore import Fold
from facecore.figures.answers import Answer, SteadyAnswer
from facecore.figures.photos import after_turning
from facecore.figures.pictures import among_one_person
from facecore.imaging.crop import Face, crop
from tests.helpers import with_counts

SAID = {
    "a": Answer("This is Ada", "named", "Ada", "Ada"),
    "b": Answer("This is Bo", "named", "Bo", "Bo"),
    "?": Answer("Not sure; closest is Ada", "unsure", "Ada?"),
    "-": Answer("Nobody I know"),
}


@pytest.mark.parametrize(
    ("frames", "shown"),
    [
        ("aaaa?aab?aaa", "...aaaaaaaaa"),
        ("----a--a--a-", "...---------"),
        ("aaaaaaa-?---?", "...aaaaaaaa--"),
        ("aaaaaaabbbbb", "...aaaaaaabb"),
    ],
)
def test_a_live_name_is_steady_and_goes_when_its_owner_does(frames, shown):
    steady, letters = SteadyAnswer(), {said: letter for letter, said in SAID.items()}
    assert "".join(letters.get(steady.after(SAID[frame]), ".") for frame in frames) == shown


@pytest.mark.parametrize("turns", range(4))
def test_a_box_stays_on_its_face_when_the_photo_is_turned(frames, turns):
    photo, face = frames[0], Face(40, 66, 64)
    moved = after_turning(face, photo.shape, turns)
    assert np.array_equal(crop(np.rot90(photo, turns), moved), crop(photo, face))


@pytest.mark.parametrize("count", [1, 2, 5])
def test_one_persons_photos_rebuild_a_face_as_full_pca_would(orl, count):
    rows, image = orl.images[:count].reshape(count, -1).astype(float), orl.images[9]
    expected = rows[0]
    if count > 1:
        pca = PCA(count - 1, svd_solver="full").fit(rows)
        expected = pca.inverse_transform(pca.transform(image.reshape(1, -1)))[0]
    rebuilt = among_one_person(Fold(with_counts(orl, count).task()), image)[2]
    np.testing.assert_allclose(rebuilt, expected, atol=1e-6)
