import hashlib
import struct
import subprocess
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import astuple

import cv2
import numpy as np
import pytest
from PIL import Image
from sklearn.datasets import load_sample_images

from facecore import FacecoreError, Fold, load_gallery, read_photo, recognise
from facecore.galleries.orl import orl_frames
from facecore.imaging import features, light
from facecore.imaging.alter import shade
from facecore.imaging.crop import Face, crop
from facecore.imaging.decode import decode
from facecore.imaging.detect import find_faces
from tests.helpers import encode, scene


def name_of(gallery, fold, photo, method="best"):
    return recognise(fold, method, gallery.framing.cut(photo, gallery.locate(photo)[0])).label


@pytest.fixture(scope="module")
def fold(people):
    return Fold(people)


def test_bundled_frames_are_the_repaired_orl(frames):
    digest = "9af88f3ac6c9119eff5db2695a87f3aa3f5fb3208ad65c1e0c2957aa51870207"
    assert hashlib.sha256(frames.tobytes()).hexdigest() == digest


def test_bundled_faces_are_what_the_detector_finds_in_any_thread(frames):
    with ThreadPoolExecutor(8) as pool:
        found = [astuple(faces[0]) for faces in pool.map(find_faces, frames[::10])]
    # Processors round differently, which can add or lose one of a hundred windows.
    assert np.array(found) == pytest.approx(
        np.array([astuple(f) for f in orl_frames()[1][::10]]), abs=0.5
    )


def test_every_way_of_saving_a_photo_gives_the_same_person(data, london, tmp_path):
    tool = data.parent / "tools" / "photo_variants.py"
    if not tool.exists():
        pytest.skip("needs tools/photo_variants.py beside the research data")
    subprocess.run(
        [sys.executable, tool, data / "london/smiling_front/001_08.jpg", tmp_path / "v"], check=True
    )
    neutral = london.remove(london.classes("expression")["smiling"])
    fold = Fold(neutral.task())
    names = {
        path.name: name_of(neutral, fold, read_photo(path)) for path in (tmp_path / "v").iterdir()
    }
    assert names == dict.fromkeys(names, "001")
    assert len(names) == 38


def test_orientation_depth_and_transparency(frames):
    frame, exif = frames[0], Image.Exif()
    exif[0x0112] = 6
    assert np.array_equal(decode(encode(np.rot90(frame), exif=exif)), frame)
    assert np.array_equal(decode(encode(frame.astype(np.uint16) * 257)), frame)
    assert np.array_equal(decode(encode((frame / 255).astype(np.float32), "TIFF")), frame)
    assert (decode(encode(np.dstack([frame, 0 * frame]))) == 255).all()
    colours = np.array([[[255, 0, 0], [0, 255, 0], [0, 0, 255]]], np.uint8)
    assert decode(encode(colours)).tolist() == [[76, 150, 29]]


def png_claiming(width, height):
    tiny = encode(np.zeros((1, 1), np.uint8))
    header = b"IHDR" + struct.pack(">II", width, height) + tiny[24:29]
    return tiny[:12] + header + struct.pack(">I", zlib.crc32(header)) + tiny[33:]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda frame: b"", "empty"),
        (lambda frame: b"%PDF-1.7 not a photo", "not an image"),
        (lambda frame: encode(frame, "JPEG")[:900], "cut short"),
        (lambda frame: encode(frame)[:900], "cut short"),
        (lambda frame: encode(frame, "PPM")[:900], "cut short"),
        (lambda frame: bytes(50 * 1024**2 + 1), "50 MB"),
        (lambda frame: png_claiming(9_000, 9_000), "PNG of 80 megapixels"),
        (lambda frame: png_claiming(60_000, 60_000), "120 megapixels"),
    ],
)
def test_bad_files_name_their_cause(frames, make, cause):
    with pytest.raises(FacecoreError, match=cause):
        decode(make(frames[0]))


def test_crop_cuts_and_turns_exactly(frames):
    patch = frames[0][20:84, 10:74]
    assert np.array_equal(crop(frames[0], Face(42, 52, 64)), patch)
    assert np.array_equal(crop(frames[0], Face(42, 52, 64, 90)), np.rot90(patch))


@pytest.mark.parametrize("tilt", [-30, -15, 20, 30])
def test_a_tilted_head_is_found_and_straightened(orl, fold, frames, tilt):
    for at in (0, 41, 172, 283):
        upright, tilted = (find_faces(scene(frames[at], tilt=angle))[0] for angle in (0, tilt))
        assert tilted.tilt - upright.tilt == pytest.approx(tilt, abs=4)
        assert name_of(orl, fold, scene(frames[at], tilt=tilt)) == f"s{at // 10 + 1}"


def test_a_group_has_every_face_with_the_largest_first(orl, fold, frames):
    group = np.full((900, 1280), 70, np.uint8)
    for at, zoom, left in (
        (40, 0.7, 40),
        (80, 1.2, 220),
        (110, 2.6, 480),
        (220, 1.0, 850),
        (290, 1.5, 1050),
    ):
        face = cv2.resize(frames[at], None, fx=zoom, fy=zoom)
        group[300 : 300 + face.shape[0], left : left + face.shape[1]] = face
    names = [
        recognise(fold, "best", orl.framing.cut(group, face)).label for face in orl.locate(group)
    ]
    assert names[0] == "s12"
    assert sorted(names) == ["s12", "s23", "s30", "s5", "s9"]


@pytest.mark.parametrize("framing", ["faces", "whole"])
def test_no_face_in_grey_noise_or_a_landscape(framing):
    gallery, random = load_gallery("orl", framing=framing), np.random.default_rng(0)
    photos = [cv2.cvtColor(image, cv2.COLOR_RGB2GRAY) for image in load_sample_images().images]
    for shape in ((1, 1), (2, 900), (64, 64), (112, 92), (600, 800)):
        photos += [np.full(shape, 128, np.uint8), random.integers(0, 256, shape, dtype=np.uint8)]
    assert [gallery.locate(photo) for photo in photos] == [[]] * len(photos)


def test_a_tight_crop_is_used(orl, fold):
    names = [name_of(orl, fold, image) for image in orl.images[::20]]
    assert names == [f"s{n}" for n in range(1, 41, 2)]


def test_a_dark_tight_crop_is_used_as_it_is(data):
    gallery = load_gallery(data / "yaleb")
    photo = read_photo(data / "yaleb/yaleB02/yaleB02_P00A+110E+15.pgm")
    others = gallery.remove(
        [at for at, image in enumerate(gallery.images) if np.array_equal(image, photo)]
    )
    assert find_faces(photo) == []
    assert np.array_equal(others.framing.cut(photo, others.locate(photo)[0]), photo)


def test_probes_of_other_sizes_are_framed_like_a_whole_gallery(frames):
    gallery = load_gallery("orl", framing="whole")
    fold, frame = Fold(gallery.task()), frames[42]
    for probe in (
        cv2.resize(frame[20:], (64, 64)),
        cv2.resize(scene(frame), (112, 92)),
        scene(frame),
    ):
        framed = gallery.framing.cut(probe, gallery.locate(probe)[0])
        assert recognise(fold, "best", framed).candidate == "s5"
    assert np.array_equal(gallery.framing.cut(frame, gallery.locate(frame)[0]), frame)


def test_dct_follows_the_jpeg_zigzag_and_matches_opencv(people):
    assert features.zigzag((8, 8))[:10].tolist() == [0, 1, 8, 16, 9, 2, 3, 10, 17, 24]
    image = people.images[:1]
    coefficients = features.dct(image, 4096)
    assert coefficients[0] == pytest.approx(
        cv2.dct(image[0].astype(float)).ravel()[features.zigzag((64, 64))], abs=1e-6
    )
    assert features.inverse_dct(coefficients, (64, 64)) == pytest.approx(image.reshape(1, -1))


@pytest.mark.parametrize("direction", range(8))
def test_gabor_answers_to_the_direction_of_a_grating(direction):
    y, x = np.indices((64, 64))
    angle = direction * np.pi / 8
    grating = 128 + 60 * np.cos(2 * np.pi * (x * np.cos(angle) + y * np.sin(angle)) / 7)
    middle_band = features.gabor(grating.astype(np.uint8)[None]).reshape(3, 8, -1)[1]
    assert middle_band.sum(axis=1).argmax() == direction


def test_lbp_ignores_any_change_that_keeps_the_order_of_greys(people):
    dim = people.images[:2] // 4
    assert np.array_equal(features.lbp(dim), features.lbp(3 * dim + 20))
    assert not np.array_equal(*features.lbp(dim))


def test_equalising_flattens_the_histogram_and_the_retina_ignores_shade(people):
    image = people.images[0]
    quartiles = np.percentile(light.equalise(image[None]), [25, 50, 75])
    assert quartiles == pytest.approx([64, 128, 191], abs=5)
    pair = np.array([image, shade(image, 70)])
    assert (
        np.corrcoef(pair.reshape(2, -1))[0, 1]
        < 0.75
        < 0.9
        < np.corrcoef(light.retina(pair).reshape(2, -1))[0, 1]
    )


def test_the_bundled_crops_are_what_any_photo_would_give(orl):
    assert np.array_equal(orl.images, list(map(orl.framing.cut, *orl_frames())))
