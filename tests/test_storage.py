import io
import json
import os
import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from facecore import FacecoreError, load_gallery, save_gallery
from facecore.galleries.storage import from_bytes, to_bytes
from tests.helpers import encode, imported, scene, with_counts, zipped

VERSION_1 = Path(__file__).parent / "fixtures" / "version-1.faces"


def test_version_1_opens_whole(frames):
    gallery = load_gallery(VERSION_1)
    assert np.array_equal(gallery.images, frames[[0, 1, 10, 11, 20]])
    assert [(p.name, p.labels, p.found, p.outsider) for p in gallery.photos[3:]] == [
        (
            "s2/2.pgm",
            {"person": "s2", "expression": "neutral", "glasses": "glasses", "lighting": "right"},
            True,
            False,
        ),
        ("Zoë <3/1", {"person": "Zoë <3"}, True, True),
    ]
    assert (gallery.title, gallery.framing.whole, gallery.framing.frame) == ("ORL", True, (112, 92))
    assert gallery.notes["lighting"] == "simulated"
    assert "AT&T" in gallery.credit
    assert "AT&T" in gallery.terms


def test_version_2_opens_with_its_split_and_report(frames):
    gallery = load_gallery(VERSION_1.with_name("version-2.faces"))
    assert np.array_equal(gallery.images, frames[[0, 1, 10, 11]])
    assert [photo.part for photo in gallery.photos] == ["train", "test", "train", "validation"]
    assert gallery.report.rows() == [
        ("Shared name", "s1", "it occurs in a and b, taken as one person"),
        ("Skipped", "notes.txt", "it is not a photo"),
        ("Kept", "s2/2.pgm", "no face was found, so it is not trained on"),
    ]
    again = from_bytes(to_bytes(gallery))
    assert (again.digest, again.report) == (gallery.digest, gallery.report)


def test_edits_survive_saving_and_leave_the_original_alone(orl, tmp_path):
    edited = (
        orl.add([orl.images[0].T], {"gesture": " =1+1 "})
        .relabel([0, 1], "person", "_ann_")
        .remove([2])
    )
    save_gallery(edited, tmp_path / "any name")
    again = load_gallery(tmp_path / "any name")
    assert again.digest == edited.digest != orl.digest
    assert (again.classes("person")["_ann_"], again.classes("gesture")["=1+1"]) == ([0, 1], [399])
    assert (len(orl), orl.photos[0].labels["person"]) == (400, "s1")


def test_the_file_holds_crops_and_no_exif(frames):
    exif = Image.Exif()
    exif[0x010F] = "SECRET CAMERA"
    gallery, _ = imported({"ann/1.jpg": encode(scene(frames[0]), "JPEG", exif=exif)})
    archive = zipfile.ZipFile(io.BytesIO(to_bytes(gallery)))
    assert archive.namelist() == ["gallery.json", "images.raw"]
    assert len(archive.read("images.raw")) == 64 * 64
    assert b"SECRET" not in archive.read("gallery.json")


def test_a_failed_save_leaves_the_old_file(orl, tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    save_gallery(with_counts(orl, 1, 1), tmp_path / "mine.faces")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(FacecoreError, match="No space"):
        save_gallery(orl, tmp_path / "mine.faces")
    assert [len(load_gallery(path)) for path in tmp_path.iterdir()] == [2]


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"version": 3}, "Update facecore"), ({"photos": []}, "damaged"), ({"framing": 3}, "damaged")],
)
def test_newer_or_damaged_files_are_refused(change, cause):
    with zipfile.ZipFile(VERSION_1) as archive:
        manifest, images = json.loads(archive.read("gallery.json")), archive.read("images.raw")
    with pytest.raises(FacecoreError, match=cause):
        imported(
            {
                "g.faces": zipped(
                    {"gallery.json": json.dumps(manifest | change), "images.raw": images}
                )
            }
        )
