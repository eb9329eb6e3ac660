import re
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import psutil
from playwright.sync_api import expect

from facecore import PRESETS, Fold, Recipe, recognise
from facecore.figures.matching import number
from facecore.imaging.decode import decode
from facecore.lesson import Lesson
from tests.browser.driver import PHONE, serve
from tests.helpers import encode, scene

ROOT = Path(__file__).parents[2]


def test_everything_is_on_one_laptop_screen(arrive, frames):
    visitor = arrive().open()
    for upload in (None, {"me.png": encode(scene(frames[123, :, ::-1]))}):
        if upload:
            visitor.upload(upload).sees("me.png")
        counts = {".headline": 1, ".strip img": 6, ".card": 3, ".basis img": 10}
        for part, count in (counts | {".profile": 2}).items():
            expect(visitor.page.locator(part)).to_have_count(count)
            expect(visitor.page.locator(part).last).to_be_in_viewport(ratio=1)
    visitor.click("Projector", "switch")
    for part in (".headline", ".basis img", ".profile"):
        expect(visitor.page.locator(f"{part}:visible").last).to_be_in_viewport(ratio=1)


def test_the_small_charts_cut_where_the_methods_do_and_download_in_full(look, people):
    fold = Lesson(people).held_out
    visitor = look("?cutoff=0.8")
    kept = [fold.space(PRESETS[name].tuned(cutoff=0.8)).size for name in ("pca90", "dpca")]
    expect(visitor.page.locator(".profile .mark")).to_have_text([f"80% at {n}" for n in kept])
    table = visitor.download("CSV", "Energy curve")
    assert table.count(b"Energy") == len(fold.train) - 1


def test_a_phone_has_the_main_job_on_its_first_screen_whatever_the_name(arrive, frames):
    def fits():
        for name in ("Choose a photo", "Teach it your face"):
            expect(visitor.page.get_by_role("button", name=name)).to_be_in_viewport(ratio=1)
        expect(visitor.page.locator(".headline")).to_be_in_viewport(ratio=1)
        assert visitor.page.get_by_test_id("stMain").evaluate("e => e.scrollWidth") == PHONE[0]
        return visitor.page.locator(".card").first.bounding_box()["height"]

    visitor, name = arrive(size=PHONE).open(), "W" * 300
    height = fits()
    visitor.click("Teach it your face").type("Name", name)
    visitor.upload({f"{n}.png": encode(scene(frames[n, ::, ::-1] // 2 + 90)) for n in range(3)})
    visitor.sees("I have learnt")
    visitor.upload({"me.png": encode(scene(frames[0, :, ::-1] // 2 + 91))}).hears(name, "DPCA")
    assert fits() < height + 25  # one more line of small print at most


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
    expect(chosen.locator(".nearest small")).to_have_text(
        [number(d) for d in expected.distances[:3]]
    )
    assert "distance=manhattan" in visitor.page.url
    # A bad file loses nothing.
    visitor.upload({"_cut_.jpg": photo[:800]}).sees("_cut_.jpg: the image is damaged")
    visitor.hears("s13")
    assert visitor.page.locator("img:not([src^='data:'])").count() == 0


def test_a_deep_link_on_a_fresh_server_that_listens_only_locally(arrive, tmp_path):
    with serve(tmp_path, ("streamlit", "run", "app.py"), cwd=ROOT) as (url, server):
        visitor = arrive(url).open("rankings?task=lighting+(simulated)&cutoff=70&component=3")
        visitor.sees("(ORL) · lighting (simulated)")
        expect(visitor.page.get_by_role("slider", name="Cut-off")).to_have_value("70")
        expect(visitor.page.get_by_role("heading", name="Component 3")).to_be_visible()
        assert {c.laddr.ip for c in psutil.Process(server.pid).net_connections()} == {"127.0.0.1"}


def test_two_visitors_at_once_see_only_their_own(arrive, frames):
    ann, bo = arrive().open(), arrive().open()
    for visitor, at in ((ann, 60), (bo, 250)):
        file = {"name": f"{at}.png", "mimeType": "image/png", "buffer": encode(scene(frames[at]))}
        visitor.page.locator("input[type=file]").set_input_files(file)
    ann.hears("s7")
    bo.hears("s26")
    ann.click("Teach it your face").type("Name", "Private Name").click("Use this photo")
    ann.sees("I have learnt Private Name")
    assert "Private" not in ann.page.url
    follower = arrive().open(ann.page.url.removeprefix(ann.address + "/"))
    follower.sees("Sample photo")
    for other in (bo.method("PCA"), follower):
        assert not re.search("Private|60.png|My copy", other.page.inner_text("body"))


def test_a_group_photo_answers_every_face_and_lets_the_visitor_choose(arrive, frames):
    group = np.hstack(
        [
            scene(frames[30], zoom=2),
            np.pad(scene(frames[110], zoom=1), ((90, 90), (0, 0)), mode="edge"),
        ]
    )
    visitor = arrive().open().upload({"group.png": encode(group)})
    visitor.hears("s4")
    visitor.click("Face 2: This is s12").hears("s12")
    visitor.click("Crop by hand").page.get_by_role("slider", name="Size").fill("20")
    visitor.click("Use this crop").hears(None)
    visitor.click("Face 2: This is s12").hears("s12")


def test_no_face_then_a_crop_by_hand(arrive, people):
    noise = np.random.default_rng(0).integers(0, 256, (64, 64), np.uint8)
    photo = np.pad(noise[::-1, ::-1], ((10, 126), (150, 86)), constant_values=90)
    visitor = arrive().open().upload({"noise.png": encode(photo)})
    visitor.sees("No face was found")
    assert visitor.page.locator(".card").count() == 0
    visitor.click("Crop by hand")
    for name, value in {"Across": 182, "Down": 42, "Size": 64, "Tilt": 180}.items():
        visitor.page.get_by_role("slider", name=name).fill(str(value))
    visitor.click("Use this crop").hears(None)
    distance = number(recognise(Fold(people), "pca", noise).distances[0])
    expect(visitor.card("Full PCA").locator(".nearest small").first).to_have_text(distance)


def test_one_person_is_a_gallery_and_no_photo_matches_itself(arrive, frames):
    photos = [{f"{at}.png": encode(scene(frames[at]))} for at in (60, 62, 64, 10)]
    visitor = arrive().open("gallery").click("New gallery").go("Recognise")
    visitor.sees("I know nobody yet")
    visitor.click("Teach it your face").type("Name", "Ada").upload(photos[0]).sees("learnt Ada")
    visitor.upload(photos[0]).sees("Show me another photo")
    visitor.upload(photos[1]).hears("Ada")
    visitor.click("Teach it your face").type("Name", "ada").click("Use this photo")
    visitor.click("Back to the photo").sees("so it is left out")
    visitor.hears("Ada")
    crop, *_, nearest = (
        i.get_attribute("src") for i in visitor.page.locator(".strip img").all()[1:]
    )
    assert crop != nearest
    visitor.click("Back to samples").upload(photos[3]).hears(None)


def test_the_threshold_can_be_moved(look):
    visitor = look("?sample=1&why=true")
    visitor.hears("Unknown", "DPCA")
    for part in (visitor.card("DPCA"), visitor.page.get_by_text("distance from face space")):
        expect(part).to_be_in_viewport(ratio=1)
    visitor.page.get_by_role("slider", name="Threshold").press("End")
    visitor.hears("s40", "DPCA")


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
    page.write_text(page.read_text("utf-8").replace("Teach it", "From the wheel"), "utf-8")
    with serve(tmp_path, PYTHONPATH=str(site)) as (url, _):
        visitor = arrive(url).open().upload({"me.jpg": encode(scene(frames[333]), "JPEG")})
        visitor.sees("From the wheel")
        visitor.hears("s34")
