"""Read a photo by its content, the way up that a viewer would show it."""

import io
import math
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import ExifTags, Image, JpegImagePlugin, UnidentifiedImageError

from facecore.arrays import Pixels
from facecore.errors import FacecoreError
from facecore.memo import require_room

MAX_BYTES = 50 * 1024**2
# Each format's limit is where its decoder still stays within 600 MB.
MEGAPIXELS = {
    "JPEG": 120,
    "PNG": 80,
    "GIF": 80,
    "PPM": 80,
    "BMP": 80,
    "HEIF": 51,
    "TIFF": 36,
    "AVIF": 25,
    "WEBP": 25,
}
PROGRESSIVE_MEGAPIXELS = 51  # such a JPEG is held whole while it is decoded
BYTES_A_PIXEL = 7  # while it is decoded
LONGEST_SIDE = 65_535
# Faces end up about 64 pixels wide, so more than this only costs time.
WORKING_SIDE = 1280
UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

pillow_heif.register_heif_opener()
_one_giant_at_a_time = threading.Lock()
_header_lock = threading.Lock()  # two threads must not swap the warning filters at once


def check_size(size: int) -> None:
    """Refuse a file by its length, before any of it is read."""
    if size > MAX_BYTES:
        megabytes = math.ceil(10 * size / 1024**2) / 10  # up, or it could equal the limit
        raise FacecoreError(f"the file is {megabytes:g} MB, over the limit of 50 MB")


def read_photo(path: str | Path) -> Pixels:
    """Decode the photo at `path`."""
    try:
        check_size(Path(path).stat().st_size)
        return decode(Path(path).read_bytes())
    except OSError as error:
        raise FacecoreError(f"the file cannot be read ({error.strerror})") from error


def decode(data: bytes) -> Pixels:
    """Return upright 8-bit grey pixels, at most `WORKING_SIDE` on the longer side."""
    return _fitted(_grey(_picture(data, jpeg_mode="L")))


def decode_with_colour(data: bytes) -> tuple[Pixels, Pixels]:
    """Return what `decode` does, and the same picture as (height, width, 3) RGB for showing."""
    picture = _picture(data, jpeg_mode="YCbCr")
    return _fitted(_grey(picture)), _fitted(picture.convert("RGB"))


def _picture(data: bytes, jpeg_mode: str) -> Image.Image:
    """Decode to an upright, opaque, 8-bit picture that is less than twice the working size."""
    check_size(len(data))
    if not data:
        raise FacecoreError("the file is empty")
    with _explained(), _open(data) as image:
        giant = image.width * image.height > 20_000_000
        if isinstance(image, JpegImagePlugin.JpegImageFile):
            # A JPEG can be decoded at 1/2, 1/4 or 1/8 size for a fraction of the work.
            shrink = max(1.0, max(image.size) / (0.75 * WORKING_SIDE))
            size = max(1, int(image.width / shrink)), max(1, int(image.height / shrink))
            stored_as_rgb = image.info.get("adobe_transform") == 0 or image.layer[0][0] == ord("R")
            image.draft(None if stored_as_rgb else jpeg_mode, size)
        with _one_giant_at_a_time if giant else nullcontext():
            require_room(BYTES_A_PIXEL * image.width * image.height * giant)
            image.load()
            picture, turn = _shrunk(image), UPRIGHT.get(_orientation(image))
            image.close()
        return picture if turn is None else picture.transpose(turn)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except FacecoreError:
        raise
    except Image.DecompressionBombError as error:
        raise FacecoreError("the picture is over the limit of 120 megapixels") from error
    except UnidentifiedImageError as error:
        raise FacecoreError(
            "the file is not an image (JPEG, PNG, HEIC, AVIF, WebP, GIF, TIFF, BMP or PGM)"
        ) from error
    except Exception as error:  # decoders raise errors of every kind on a damaged file
        raise FacecoreError("the image is damaged or cut short") from error


def _open(data: bytes) -> Image.Image:
    """Read the header and apply our limits, which replace the one that Pillow warns at."""
    with _header_lock, warnings.catch_warnings(action="ignore"):
        image = Image.open(io.BytesIO(data), formats=tuple(MEGAPIXELS))
    kind = "JPEG" if image.format == "MPO" else str(image.format)
    limit = MEGAPIXELS[kind]
    if image.info.get("progressive"):
        kind, limit = "progressive JPEG", PROGRESSIVE_MEGAPIXELS
    if image.width * image.height > limit * 10**6 or max(image.size) > LONGEST_SIDE:
        raise FacecoreError(
            f"the picture is {image.width:,} by {image.height:,} pixels, over the limit for "
            f"{kind} of {limit} megapixels and {LONGEST_SIDE:,} a side"
        )
    return image


def _orientation(image: Image.Image) -> int:
    """Read this one EXIF field, so that a fault in any other does no harm."""
    try:
        value = image.getexif().get(ExifTags.Base.Orientation, 1)
        return value[0] if isinstance(value, bytes) else int(value)
    except Exception:  # with no readable EXIF, a viewer shows the picture as it is stored
        return 1


def _shrunk(image: Image.Image) -> Image.Image:
    """Flatten and reduce band by band, so that a huge picture is never held twice."""
    factor = max(1, max(image.size) // WORKING_SIDE)
    rows = image.height if factor == 1 else 32 * factor
    bands = [
        _opaque(image.crop((0, top, image.width, min(top + rows, image.height)))).reduce(factor)
        for top in range(0, image.height, rows)
    ]
    picture = bands[0].crop((0, 0, bands[0].width, sum(band.height for band in bands)))
    for number, band in enumerate(bands[1:], start=1):
        picture.paste(band, (0, 32 * number))
    if picture.mode != "F":
        return picture
    # Deep files do not say where white is: take the first usual value that fits.
    values = np.asarray(picture)
    peak = float(values.max())
    white = next((w for w in (1, 255, 1023, 4095, 65535) if peak <= w * 1.05), peak)
    return Image.fromarray(np.rint(np.clip(values * (255 / white), 0, 255)).astype(np.uint8))


def _opaque(image: Image.Image) -> Image.Image:
    """Convert any mode to grey, colour or floats, with transparency on white."""
    if image.mode == "F" or image.mode.startswith("I"):
        return Image.fromarray(np.nan_to_num(np.asarray(image, dtype=np.float32)))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    if image.mode == "LAB":
        return image.getchannel("L")
    return image if image.mode in ("L", "RGB", "YCbCr") else image.convert("RGB")


def _grey(picture: Image.Image) -> Image.Image:
    """0.299 R + 0.587 G + 0.114 B, which a JPEG already stores as its Y."""
    return picture.getchannel("Y") if picture.mode == "YCbCr" else picture.convert("L")


def _fitted(picture: Image.Image) -> Pixels:
    picture.thumbnail((WORKING_SIDE, WORKING_SIDE), Image.Resampling.BOX)
    return np.asarray(picture)
