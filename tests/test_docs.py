import re
import shlex
from pathlib import Path

import pytest

from facecore.catalogue import CHOICES
from facecore.cli import main
from facecore.recipe import DEFAULTS
from tests.helpers import class_folders, encode, scene, written

ROOT = Path(__file__).parents[1]


def examples(language):
    return re.findall(
        rf"```{language}\n(.*?)```", (ROOT / "docs/api.md").read_text("utf-8"), re.DOTALL
    )


@pytest.fixture
def workspace(frames, tmp_path, monkeypatch):
    files = {f"photos/{name}": content for name, content in class_folders(frames).items()}
    monkeypatch.chdir(written(tmp_path, files | {"me.jpg": encode(scene(frames[5]), "JPEG")}))


@pytest.mark.parametrize("number", range(len(examples("python"))))
def test_python_examples_run(workspace, capsys, number):
    exec(examples("python")[number], {})
    assert capsys.readouterr().out


def test_command_examples_run(workspace):
    lines = examples("sh")[0].splitlines()
    assert [main(shlex.split(line)[1:]) for line in lines] == [0] * len(lines)


def test_every_option_of_a_recipe_is_listed():
    rows = dict(re.findall(r"^\| `(\w+)` \| (.*)", (ROOT / "docs/api.md").read_text("utf-8"), re.M))
    assert rows.keys() >= DEFAULTS.keys()
    for option in CHOICES.keys() - {"second"}:
        assert [name for name in CHOICES[option] if f"`{name}`" not in rows[option]] == []


def test_links_between_pages_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
