import re
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import psutil
import pytest
from playwright.sync_api import expect

from facecore import PRESETS, Fold, Recipe, recognise
from facecore.figures.matching import number
from facecore.imaging.decode import decode
from facecore.recipe import TITLES
from tests.browser.driver import serve
from tests.helpers import encode, scene

ROOT = Path(__file__).parents[2]
WATCH_WRITES = """
import os, sys
log = open(os.path.join(os.path.dirname(__file__), "written"), "a", encoding="utf-8")
def note(event, details):
    if event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR):
        print(details[0], file=log, flush=True)
sys.addaudithook(note)
"""


def test_the_landing_page_shows_a_result_without_scrolling(arrive):
    visitor = arrive().open()
    expect(visitor.page.locator(".strip img")).to_have_count(6)
    expect(visitor.page.locator(".card .five img")).to_have_count(20)
    expect(visitor.page.locator(".js-plotly-plot")).to_have_count(2)
    for part in (".strip", ".cards"):
        expect(visitor.page.locator(part)).to_be_in_viewport(ratio=1)


def test_upload_change_settings_change_page_and_return(arrive, orl, people, frames):
    photo = encode(scene(frames[123], tilt=12), "JPEG")
    visitor = arrive().open().upload({"subject01.happy": photo})
    visitor.hears("s13")
    visitor.method("90% PCA").choose("Distance", "Manhattan")
    visitor.go("Eigenfaces").go("Recognise")
    crop = orl.framing.cut(decode(photo), orl.locate(decode(photo))[0])
    expected = recognise(Fold(people), Recipe(selection="energy", distance="manhattan"), crop)
    chosen = visitor.page.locator(".card.chosen")
    expect(chosen).to_contain_text("90% PCA")
    expect(chosen.locator(".five small")).to_have_text([number(d) for d in expected.distances])
    assert "distance=manhattan" in visitor.page.url
    # A bad file loses nothing.
    visitor.upload({"_cut_.jpg": photo[:800]}).sees("_cut_.jpg: the image is damaged")
    visitor.hears("s13")
    assert visitor.page.locator("img:not([src^='data:'])").count() == 0


def test_a_deep_link_on_a_fresh_server_that_listens_only_locally(arrive, tmp_path):
    with serve(tmp_path, ("streamlit", "run", "app.py"), cwd=ROOT) as (url, server):
        visitor = arrive(url).open("rankings?task=lighting+(simulated)&cutoff=70&component=3")
        visitor.sees("ORL · lighting (simulated)")
        visitor.sees("pass 70% of the weight")
        expect(visitor.page.get_by_role("heading", name="Component 3")).to_be_visible()
        assert {c.laddr.ip for c in psutil.Process(server.pid).net_connections()} == {"127.0.0.1"}


def test_a_large_photo_is_never_written_to_disk(arrive, frames, tmp_path):
    # The server notes every file that it opens for writing, unnamed temporary ones included.
    (tmp_path / "sitecustomize.py").write_text(WATCH_WRITES, "utf-8")
    watched = {"PYTHONPATH": str(tmp_path), "PYTHONDONTWRITEBYTECODE": "1"}
    with serve(tmp_path, **watched) as (url, _):
        visitor = arrive(url).open()
        before = (tmp_path / "written").read_text("utf-8")
        visitor.upload({"large.bmp": encode(scene(frames[60], zoom=9), "BMP")}).hears("s7")
        assert (tmp_path / "written").read_text("utf-8") == before


def test_two_visitors_at_once_see_only_their_own(arrive, frames):
    ann, bo = arrive().open(), arrive().open()
    for visitor, at in ((ann, 60), (bo, 250)):
        file = {"name": f"{at}.png", "mimeType": "image/png", "buffer": encode(scene(frames[at]))}
        visitor.page.locator("input[type=file]").set_input_files(file)
    ann.hears("s7")
    bo.hears("s26")
    ann.type("Name", "Private Name").click("Use this photo").hears("Private Name")
    assert "Private" not in ann.page.url
    follower = arrive().open(ann.page.url.removeprefix(ann.address + "/"))
    follower.sees("Sample photo")
    for other in (bo.method("PCA"), follower):
        assert not re.search("Private|60.png|My gallery", other.page.inner_text("body"))


def test_a_group_photo_lets_the_visitor_choose(arrive, frames):
    group = np.hstack(
        [
            scene(frames[30], zoom=2),
            np.pad(scene(frames[110], zoom=1), ((90, 90), (0, 0)), mode="edge"),
        ]
    )
    visitor = arrive().open().upload({"group.png": encode(group)})
    visitor.hears("s4")
    visitor.choose("Which face", "Face 2 of 2").hears("s12")


def test_no_face_then_a_crop_by_hand(arrive, orl):
    # Upside down, the detector finds nothing; a half turn by hand restores the very crop.
    photo = np.pad(orl.images[200][::-1, ::-1], ((10, 126), (150, 86)), constant_values=90)
    visitor = arrive().open().upload({"turned.png": encode(photo)})
    visitor.sees("No face was found")
    assert visitor.page.locator(".card").count() == 0
    visitor.click("Crop by hand")
    for name, value in {"Across": 182, "Down": 42, "Size": 64, "Tilt": 180}.items():
        visitor.page.get_by_role("slider", name=name).fill(str(value))
    visitor.click("Use this crop").hears("s21", "Full PCA")
    expect(visitor.card("Full PCA").locator(".five small").first).to_have_text("0.000")


def test_the_camera_takes_a_probe(arrive):
    visitor = arrive().open().click("Camera")
    expect(visitor.page.get_by_role("button", name="Take Photo")).to_be_enabled()
    visitor.page.wait_for_function("document.querySelector('video').readyState > 2")
    visitor.click("Take Photo").sees("No face was found")  # Chromium's test pattern has none


def test_the_threshold_can_be_moved(arrive):
    visitor = arrive().open("?sample=1&why=true")
    visitor.hears("Unknown", "DPCA")
    visitor.sees("distance from face space")
    visitor.page.get_by_role("slider", name="Threshold").press("End")
    visitor.hears("s40", "DPCA")


@pytest.mark.parametrize(
    "method", [name for name in PRESETS if name not in ("pca", "pca90", "dpca")]
)
def test_every_preset_gives_a_verdict(arrive, method):
    visitor = arrive().open(f"?task=glasses&method=More&other={TITLES[method]}")
    expect(visitor.page.locator(".card.chosen b").first).to_have_text(TITLES[method])
    expect(visitor.page.locator(".card.chosen .name")).to_contain_text("glasses")
    visitor.sees("no basis images" if method in ("best", "pixels") else "Mid-grey is zero")


def test_the_main_job_from_a_wheel_outside_the_checkout(arrive, frames, tmp_path):
    def python(*arguments):
        subprocess.run([sys.executable, "-m", *arguments], check=True, capture_output=True)

    python("build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT)
    wheel, site = next(tmp_path.glob("*.whl")), tmp_path / "site"
    suffixes = {
        Path(name).suffix
        for name in zipfile.ZipFile(wheel).namelist()
        if name.startswith("facecore/")
    }
    assert suffixes == {".py", ".js", ".css", ".toml", ".npz", ".csv", ".svg"}
    python("pip", "install", "--no-deps", "--no-index", "--target", site, wheel)
    # Marks the installed copy, to prove that the checkout is not what answers.
    page = site / "facecore/_app/pages/recognise.py"
    page.write_text(page.read_text("utf-8").replace('"Recognise"', '"From the wheel"'), "utf-8")
    with serve(tmp_path, PYTHONPATH=str(site)) as (url, _):
        visitor = arrive(url).open().upload({"me.jpg": encode(scene(frames[333]), "JPEG")})
        visitor.sees("From the wheel")
        visitor.hears("s34")
