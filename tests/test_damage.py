"""Whatever is wrong with a file, the import gives a gallery or a message, within its limits."""

import gzip
import os
import random
import tarfile
import zipfile

import numpy as np
import pytest

from facecore import FacecoreError
from facecore.galleries.storage import to_bytes
from tests.helpers import class_folders, encode, imported, mat, npy, npz, tarred, workbook, zipped

pytestmark = pytest.mark.usefixtures("framing_unjudged")

PEOPLE = np.repeat([1, 2], 3)


@pytest.fixture(scope="module")
def samples(frames):
    """For each reader: the file to damage, its content, and the files that go with it."""
    tiny = frames[:, ::8, ::8]
    faces, folders = tiny[[0, 1, 2, 10, 11, 12]], class_folders(tiny)
    flat = {f"{at}.png": encode(face) for at, face in enumerate(faces)}
    rows = [("file", "name"), *zip(flat, "AAABBB", strict=True)]
    pixels = [(p, *face.flat) for p, face in zip(PEOPLE, faces[:, :12], strict=True)]
    return {
        "a.zip": (zipped(folders), {}),
        "a.tar": (tarred(folders, ""), {}),
        "a.tgz": (tarred(folders), {}),
        "a.tar.bz2": (tarred(folders, "bz2"), {}),
        "a.tar.xz": (tarred(folders, "xz"), {}),
        "a.faces": (to_bytes(imported(folders)[0]), {}),
        "a.npy": (npy(faces), {"y.npy": npy(PEOPLE)}),
        "y.npy": (npy(PEOPLE), {"a.npy": npy(faces)}),
        "a.npz": (npz(x=faces, y=PEOPLE), {}),
        "a.mat": (mat(fea=np.dstack(faces), gnd=PEOPLE), {}),
        "a.xlsx": (workbook(rows), flat),
        "a.csv": ("\n".join(map(",".join, rows)).encode(), flat),
        "cells.csv": ("\n".join(",".join(map(str, row)) for row in pixels).encode(), {}),
        "packed.csv": ("\n".join(f"{p},{' '.join(map(str, r))}" for p, *r in pixels).encode(), {}),
    }


def mutated(data, chance):
    data = bytearray(data)
    for _ in range(chance.choice([1, 1, 2, 8])):
        # Headers and indexes are at the two ends.
        at = chance.choice(
            [chance.randrange(len(data)), chance.randrange(256), -chance.randrange(256)]
        ) % len(data)
        data[at : at + chance.choice([1, 1, 1, 0, 9])] = [
            chance.choice([*b'\0\1\xff,"\n9 ', chance.randrange(256)])
        ]
    return bytes(data[: chance.randrange(len(data))] if chance.random() < 0.1 else data)


READERS = """a.zip a.tar a.tgz a.tar.bz2 a.tar.xz a.faces a.npy y.npy a.npz a.mat a.xlsx a.csv
    cells.csv packed.csv"""


@pytest.mark.parametrize("name", READERS.split())
def test_seeded_mutations(samples, name):
    data, others = samples[name]
    assert len(imported({name: data} | others)[0]) == 6
    chance = random.Random(name)
    rounds = int(os.environ.get("FACECORE_MUTATIONS", 60))
    for _ in range(rounds // 15 if name == "a.mat" else rounds):  # each .mat starts a process
        try:
            gallery, _ = imported({name: mutated(data, chance)} | others)
        except FacecoreError as error:
            assert str(error)
        else:
            assert len(gallery) == len(gallery.images) > 0


def test_a_tar_that_ends_early_is_refused_not_half_read(samples):
    whole = samples["a.tar"][0]
    for data in (whole[:2048], whole[:2048] + b"x" + whole[2049:]):
        with pytest.raises(FacecoreError, match="damaged"):
            imported({"a.tar": data})


def declared(size, kind=tarfile.REGTYPE):
    info = tarfile.TarInfo("ann/1.png")
    info.size, info.type = size, kind
    return info.tobuf()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (declared(3 * 1024**3), "2 GB"),
        (declared(1024**3, tarfile.GNUTYPE_LONGNAME), "limit"),
        (declared(0) * 50_001, "10,000 photos"),
    ],
    ids=["size", "name", "count"],
)
def test_a_tar_has_the_limits_of_a_zip(data, cause):
    with pytest.raises(FacecoreError, match=cause):
        imported({"a.tgz": gzip.compress(data, 1)})


def test_a_huge_zip_index_is_refused_unread(monkeypatch):
    index = 25 * 1024**2
    end = b"PK\5\6" + bytes(8) + index.to_bytes(4, "little") + bytes(6)
    monkeypatch.setattr(zipfile, "ZipInfo", None)
    with pytest.raises(FacecoreError, match="10,000 photos"):
        imported({"a.zip": b"PK" + bytes(index) + end})


def test_a_workbook_cannot_unpack_past_its_limit(samples):
    with pytest.raises(FacecoreError, match="40 MB"):
        imported(
            {"a.xlsx": zipped({"xl/sharedStrings.xml": bytes(41 * 1024**2)})} | samples["a.xlsx"][1]
        )
