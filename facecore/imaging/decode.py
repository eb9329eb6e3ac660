"""Read a photo by its content, the way up that a viewer would show it."""

import io
import warnings
from pathlib import Path

import numpy as np
import pillow_heif
from PIL import Image, ImageOps, UnidentifiedImageError

from facecore.arrays import Pixels
from facecore.errors import FacecoreError

MAX_BYTES = 50 * 1024**2
MAX_PIXELS = 120_000_000
# Faces end up about 64 pixels wide, so more than this only costs time.
WORKING_SIDE = 1280
FORMATS = ("JPEG", "PNG", "GIF", "PPM", "BMP", "TIFF", "WEBP", "AVIF", "HEIF")

pillow_heif.register_heif_opener()
# Pillow warns from 89 megapixels; MAX_PIXELS is the limit that applies here.
warnings.simplefilter("ignore", Image.DecompressionBombWarning)


def check_size(size: int) -> None:
    """Refuse a file by its length, before any of it is read."""
    if size > MAX_BYTES:
        raise FacecoreError(f"the file is {size / 1024**2:.0f} MB, over the limit of 50 MB")


def read_photo(path: str | Path) -> Pixels:
    """Decode the photo at `path`."""
    try:
        check_size(Path(path).stat().st_size)
        return decode(Path(path).read_bytes())
    except OSError as error:
        raise FacecoreError(f"the file cannot be read ({error.strerror})") from error


def decode(data: bytes) -> Pixels:
    """Return upright 8-bit grey pixels, at most `WORKING_SIDE` on the longer side."""
    check_size(len(data))
    if not data:
        raise FacecoreError("the file is empty")
    too_large = FacecoreError("the picture is over the limit of 120 megapixels")
    try:
        with Image.open(io.BytesIO(data), formats=FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                raise too_large
            # A JPEG can be decoded at 1/2, 1/4 or 1/8 size for a fraction of the work.
            shrink = max(1.0, max(image.size) / (0.75 * WORKING_SIDE))
            image.draft("L", tuple(max(1, int(side / shrink)) for side in image.size))  # type: ignore[arg-type]
            ImageOps.exif_transpose(image, in_place=True)
            grey = _to_grey(image)
    except FacecoreError:
        raise
    except Image.DecompressionBombError as error:
        raise too_large from error
    except UnidentifiedImageError as error:
        raise FacecoreError(
            "the file is not an image (JPEG, PNG, HEIC, AVIF, WebP, GIF, TIFF, BMP or PGM)"
        ) from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise FacecoreError("the image is damaged or cut short") from error
    grey.thumbnail((WORKING_SIDE, WORKING_SIDE), Image.Resampling.BOX)
    return np.asarray(grey)


def _to_grey(image: Image.Image) -> Image.Image:
    """Convert any mode to 0.299 R + 0.587 G + 0.114 B, with transparency on white."""
    if image.mode == "F" or image.mode.startswith("I"):
        values = np.nan_to_num(np.asarray(image, dtype=np.float32))
        # Deep files do not say where white is: take the first usual value that fits.
        peak = float(values.max())
        white = next((w for w in (1, 255, 1023, 4095, 65535) if peak <= w * 1.05), peak)
        return Image.fromarray(np.rint(np.clip(values * (255 / white), 0, 255)).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.getchannel("L") if image.mode == "LAB" else image.convert("L")
