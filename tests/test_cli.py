import json
import os
import subprocess
import sys

import numpy as np
import pytest

from facecore import load_gallery, save_gallery
from facecore.cli import main
from tests.helpers import class_folders, encode, scene, written


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        code = main(list(map(str, arguments)))
        out, err = capsys.readouterr()
        return code, json.loads(out) if "--json" in arguments and code != 2 else out + err

    return run


def test_recognise_answers_every_photo_in_order(run, orl, frames, tmp_path):
    save_gallery(orl.remove(range(390, 400)), "known.faces")
    photos = {
        "same": encode(frames[77]),
        "empty.jpg": b"",
        "wall.png": encode(np.full((99, 99), 9, np.uint8)),
        "stranger.png": encode(scene(frames[395])),
    }
    written(tmp_path, photos)
    code, answers = run("recognise", *photos, "missing.jpg", "--gallery", "known.faces", "--json")
    assert code == 1
    assert [a["status"] for a in answers] == ["match", "error", "no-face", "unknown", "error"]
    assert answers[0] == {
        "photo": "same",
        "status": "match",
        "label": "s8",
        "nearest": "s8/8.pgm",
        "nearest_label": "s8",
        "distance": pytest.approx(0, abs=1e-4),
        "message": "",
    }
    assert all(list(answer) == list(answers[0]) for answer in answers)
    assert answers[1]["message"] == "empty.jpg: the file is empty."
    assert (answers[3]["label"], answers[3]["nearest"] is None) == (None, False)


def test_simulated_light_is_called_simulated(run, frames, tmp_path):
    written(tmp_path, {"a.png": encode(frames[0])})
    assert "simulated" in run("recognise", "a.png", "--label", "lighting", "--method", "dpca")[1]
    assert "simulated" in run("evaluate", "--label", "lighting", "--method", "pca")[1]


def test_evaluate(run):
    _, result = run(
        "evaluate", "--framing", "whole", "--method", "pca90", "--split", "first:5", "--json"
    )
    assert (result["accuracy"], result["n_test"]) == (0.885, 200)
    low, high = result["interval"]
    assert 0.77 < low < 0.833 and 0.922 < high < 0.96  # wider than 200 independent photos give


def test_import_reports_and_never_overwrites_another_kind_of_file(run, frames, tmp_path):
    written(
        tmp_path, {f"set/{n}": c for n, c in class_folders(frames).items()} | {"set/README": b"x"}
    )
    code, said = run("import", "set", "-o", "out.faces", "--size", "46x56")
    assert (code, "Skipped README" in said) == (0, True)
    assert load_gallery("out.faces").images.shape == (6, 56, 46)
    assert run("import", "set", "-o", "set/ann/1.png")[0] == 2
    assert (tmp_path / "set/ann/1.png").read_bytes() == encode(frames[0])


def test_reproduce(run, data):
    assert run("reproduce", "svm", "--data", data, "--json")[1]["accuracy"][0]["ours"] == 92.86
    assert (
        len(run("reproduce", "dpca", "--data", data / "Yale_64x64.mat", "--json")[1]["accuracy"])
        == 24
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("evaluate --gallery nowhere", "no gallery"),
        ("evaluate --gallery yale", "facecore download yale"),
        ("evaluate --label age", "lighting (simulated)"),
        ("evaluate --method lda --split first:1", "second photo"),
        ("evaluate --cutoff 90", "at most 1"),
        ("evaluate --size huge", "92x112"),
        ("reproduce dpca", "facecore download yale64"),
    ],
)
def test_errors_are_one_line(run, arguments, cause):
    code, said = run(*arguments.split())
    assert (code, cause in said, said.count("\n")) == (2, True, 1)


def test_help_imports_no_numerical_library():
    command = [sys.executable, "-X", "importtime", "-m", "facecore", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "recognise" in done.stdout
    assert "numpy" not in done.stderr


def test_a_name_that_the_terminal_cannot_encode_is_escaped():
    command = [sys.executable, "-m", "facecore", "recognise", "\u9854.jpg"]
    done = subprocess.run(
        command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    assert done.stdout.startswith(rb"\u9854.jpg: ")
