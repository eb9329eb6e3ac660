import io
import struct
import subprocess
import sys
import warnings

import numpy as np
import pytest
from PIL import Image, ImageOps

from facecore import FacecoreError
from facecore.imaging.decode import decode, decode_with_colour
from tests.helpers import encode


@pytest.fixture(scope="module")
def tinted(frames):
    return np.dstack([frames[0], frames[0] // 2, 255 - frames[0]])


@pytest.mark.parametrize("zoom", [1, 25])
@pytest.mark.parametrize(
    ("kind", "options"), [("JPEG", {}), ("JPEG", {"keep_rgb": True}), ("BMP", {})]
)
def test_colour_comes_with_the_same_grey(tinted, zoom, kind, options):
    data = encode(tinted.repeat(zoom, 0).repeat(zoom, 1), kind, **options)
    grey, colour = decode_with_colour(data)
    assert np.array_equal(grey, decode(data))
    assert colour.shape == (*grey.shape, 3)
    plain = Image.open(io.BytesIO(data)).resize(grey.shape[::-1], Image.Resampling.BOX)
    assert np.abs(colour - np.asarray(plain, float)).mean() < 2


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
def test_every_orientation_agrees_with_pillow(frames, orientation, kind):
    exif = Image.Exif()
    exif[0x0112] = orientation
    data = encode(frames[0], kind, exif=exif)
    assert np.array_equal(decode(data), ImageOps.exif_transpose(Image.open(io.BytesIO(data))))


@pytest.mark.parametrize(
    "fields",
    [
        struct.pack("<HHIHH", 0x112, 3, 1, 6, 0) + struct.pack("<HHI4s", 0x11A, 2, 3, b"72"),
        struct.pack("<HHI4s", 0x112, 2, 2, b"6") + struct.pack("<HHII", 0x131, 4, 1, 7),
        struct.pack("<HHI4s", 0x112, 1, 1, b"\6") + struct.pack("<HHI4s", 0x8769, 2, 2, b"x"),
    ],
)
def test_a_mistyped_exif_field_leaves_the_photo_upright(frames, fields):
    exif = b"Exif\0\0II*\0\x08\0\0\0\2\0" + fields + bytes(4)
    photo = decode(encode(np.rot90(frames[0]), "JPEG", exif=exif, quality=95))
    assert np.abs(photo - frames[0].astype(float)).mean() < 3


def test_a_file_just_past_the_limit_is_told_a_larger_size():
    with pytest.raises(FacecoreError, match=r"is 50\.1 MB, over the limit of 50 MB"):
        decode(bytes(50 * 1024**2 + 1))


def test_a_jpeg_past_pillows_own_limit_gives_no_warning():
    data = encode(np.zeros((9_000, 10_000), np.uint8), "JPEG")
    with warnings.catch_warnings(action="error"):
        assert decode(data).shape == (1125, 1250)


def test_the_largest_png_is_decoded_within_600_megabytes(tmp_path):
    resource = pytest.importorskip("resource", reason="needs a system that can cap memory")
    Image.new("LA", (10_000, 8_000), (9, 128)).save(tmp_path / "big.png", compress_level=1)
    subprocess.run(
        [sys.executable, "-c", "import facecore; facecore.read_photo('big.png')"],
        cwd=tmp_path,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (600 * 10**6,) * 2),
        check=True,
    )
