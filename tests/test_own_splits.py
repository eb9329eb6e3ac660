import json
from dataclasses import replace

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from facecore import FacecoreError, evaluate, load_gallery
from facecore.cli import main
from facecore.experiments.published import reproduce_cca
from facecore.experiments.splits import default_split, make_splits
from tests.helpers import class_folders, encode, written

pytestmark = pytest.mark.usefixtures("framing_unjudged")
PARTS = ("test_set", "val", "train_set", "test_set", "test_set")


def nearest_accuracy(images, labels, train, test):
    rows = images.reshape(len(images), -1).astype(float)
    return KNeighborsClassifier(1).fit(rows[train], labels[train]).score(rows[test], labels[test])


def test_the_given_split_is_the_default_also_after_saving(frames, tmp_path, capsys):
    picked = np.array([10 * person + n for person in range(12) for n in range(5)])
    files = {f"{PARTS[at % 10]}/p{at // 10}/{at % 10}.png": encode(frames[at]) for at in picked}
    saved = str(tmp_path / "set.faces")
    assert main(["import", str(written(tmp_path / "set", files)), "-o", saved]) == 0
    assert "Its own split: 12 train, 12 validation, 36 test" in capsys.readouterr().out
    assert main(["evaluate", "--gallery", saved, "--method", "pixels", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    test = np.isin(picked % 10, (0, 3, 4))
    expected = nearest_accuracy(frames[picked], picked // 10, picked % 10 == 2, test)
    assert (result["split"], result["n_test"], result["accuracy"]) == ("given", 36, expected)
    assert evaluate(load_gallery(saved).task(), "pixels", "validation").n_test == 12


def test_a_photo_on_both_sides_is_tested_and_not_trained_on(frames, tmp_path):
    files = {f"train/{name}": data for name, data in class_folders(frames).items()}
    files["test/ann/9.png"] = files["train/ann/1.png"]
    task = load_gallery(written(tmp_path / "set", files)).task()
    [(train, test)] = make_splits(task, "given")
    assert (task.names[test].tolist(), len(train)) == (["test/ann/9.png"], 5)


def test_a_split_of_different_people_is_not_the_default_for_naming_them(orl):
    photos = (replace(p, part="train" if at < 200 else "test") for at, p in enumerate(orl.photos))
    gallery = replace(orl, photos=tuple(photos))
    assert [default_split(gallery.task(label)) for label in ("person", "glasses")] == [
        "first:5",
        "given",
    ]
    with pytest.raises(FacecoreError, match="share a class"):
        make_splits(gallery.task(), "given")


def test_yale_b_trains_on_subset_1_and_tests_on_each(data, capsys):
    flags = ["--size", "42x48", "--method", "pixels", "--split", "subsets", "--json"]
    assert main(["evaluate", "--gallery", str(data / "yaleb"), *flags]) == 0
    task = load_gallery(data / "yaleb", size="42x48").task()
    subsets = np.array(task.subsets)
    assert json.loads(capsys.readouterr().out)["subsets"] == {
        name: {
            "accuracy": nearest_accuracy(task.images, task.labels, subsets == "1", subsets == name),
            "n_test": 3 * count,
        }
        for name, count in zip("2345", (12, 12, 14, 19), strict=True)
    }


def test_the_command_says_its_reading_takes_another_and_joins(
    frames, tmp_path, capsys, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    written(
        tmp_path / "a",
        {name.replace("/", "_"): data for name, data in class_folders(frames).items()},
    )
    written(tmp_path / "more", class_folders(frames[100:], ("bo", "cy")))
    assert main(["import", "a", "-o", "a.faces"]) == 0
    said = capsys.readouterr().out
    assert "(ann in ann_1.png)" in said
    assert "--reading name:number-1 would give 3 people" in said
    assert main(["import", "a", "-o", "b.faces", "--reading", "name:number-1"]) == 0
    assert list(load_gallery("b.faces").classes("person")) == ["1", "2", "3"]
    assert main(["import", "a.faces", "more/", "-o", "class.faces"]) == 0
    assert "Shared name bo: it occurs in a and more" in capsys.readouterr().out
    assert [len(photos) for photos in load_gallery("class.faces").classes("person").values()] == [
        3,
        6,
        3,
    ]
    assert main(["import", "a.faces", "more/", "-o", "class.faces", "--keep-apart"]) == 0
    assert list(load_gallery("class.faces").classes("person")) == [
        "ann",
        "bo (a)",
        "bo (more)",
        "cy",
    ]


def test_only_umist_is_called_umist(orl):
    gallery = replace(orl.remove(range(100, 400)), title="UMIST", credit="")
    row = reproduce_cca(replace(gallery, images=gallery.images[:, ::4, ::4]))["accuracy"][0]
    assert (row["data"], row["reference"]) == ("UMIST (other images)", None)
