"""Small photos, galleries and archives, made from the bundled frames."""

import io
import tarfile
import zipfile
from functools import partial

import numpy as np
import openpyxl
from PIL import Image
from scipy.io import savemat

from facecore.galleries.gallery import Gallery
from facecore.galleries.importer import import_gallery
from facecore.galleries.sources import from_uploads


def encode(pixels, kind="PNG", **options):
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, kind, **options)
    return buffer.getvalue()


def scene(frame, zoom=3, tilt=0):
    """A frame enlarged on a plain background, like a snapshot."""
    face = Image.fromarray(frame).resize((92 * zoom, 112 * zoom), Image.Resampling.BICUBIC)
    canvas = Image.new("L", (220 * zoom, 180 * zoom), 60)
    canvas.paste(face, (64 * zoom, 30 * zoom))
    return np.asarray(canvas.rotate(-tilt, Image.Resampling.BICUBIC, fillcolor=60))


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files, packing="gz", **options):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=f"w:{packing}", **options) as archive:
        for name, content in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return buffer.getvalue()


def workbook(*sheets):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for cells in sheets:
        sheet = book.create_sheet()
        for row in cells:
            sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


def _saved(save, *arguments, **variables):
    buffer = io.BytesIO()
    save(buffer, *arguments, **variables)
    return buffer.getvalue()


npy, npz = partial(_saved, np.save), partial(_saved, np.savez)


def mat(**variables):
    return _saved(savemat, variables)


def written(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def imported(files, **options):
    return import_gallery(from_uploads(list(files.items())), **options)


def class_folders(frames, names=("ann", "bo"), photos=3):
    return {
        f"{name}/{n + 1}.png": encode(frames[10 * person + n])
        for person, name in enumerate(names)
        for n in range(photos)
    }


def with_counts(orl, *counts):
    """A gallery of the first people of ORL, with this many photos each."""
    gallery = Gallery.empty()
    for person, count in enumerate(counts):
        gallery = gallery.add(list(orl.images[10 * person :][:count]), {"person": f"p{person}"})
    return gallery
