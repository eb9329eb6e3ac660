"""Faces are fed through Chromium's fake camera."""

from base64 import b64encode
from urllib.parse import urlsplit

import numpy as np
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

from facecore.galleries.storage import from_bytes
from facecore.imaging.decode import read_photo
from tests.browser.driver import PHONE, film, serve
from tests.browser.test_every_page import AUDIT, OURS
from tests.helpers import encode, scene

WATCH_CAMERA = """
const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
window.streams = [];
navigator.mediaDevices.getUserMedia = async (wanted) => {
    streams.push(await open(wanted));
    return streams.at(-1);
};"""
CAMERA_OFF = "streams.every((stream) => !stream.active)"
NO_VIDEO = "delete Navigator.prototype.mediaDevices"  # as on a page that came by plain HTTP
REFUSED = """navigator.mediaDevices.getUserMedia = async () => {
    throw new DOMException("", "NotAllowedError");
};"""
DROP = """(photos) => {
    const dataTransfer = new DataTransfer();
    for (const text of photos) {
        const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
        dataTransfer.items.add(new File([bytes], "photo.png"));
    }
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def findings(visitor):
    visitor.page.evaluate(Axe().axe_script)
    return visitor.page.evaluate(AUDIT, OURS)


def moving(data, person, *looks):
    """A person who sways a little, with each of these expressions in turn."""
    photos = (read_photo(data / f"yale/subject{person:02}.{look}") for look in looks)
    return [
        np.asarray(Image.fromarray(photo[:240]).rotate(tilt, fillcolor=255))
        for photo in photos
        for tilt in (-4, -2, 0, 2, 4, 2, 0, -2)
    ]


def test_enrol_be_named_live_refuse_a_stranger_restart_and_be_named_again(arrive, data, tmp_path):
    def watch(frames, name):
        film(frames, tmp_path / "camera-0.mjpeg")  # Chromium reads it anew when the camera starts
        page.get_by_role("button", name="Live camera").click()
        heard = set()
        for count in range(8, 20):
            page.wait_for_function(
                "([live, count]) => live.dataset.answers >= count",
                arg=[page.locator(".live").element_handle(), count],
            )
            heard.add(page.locator(".headline").inner_text())
        assert {words for words in heard if "This is" in words} == ({name} if name else set())
        assert not name or len(heard) == 1
        expect(page.locator(".steps img:visible")).to_have_count(4)
        visitor.click("Stop the camera")
        assert page.evaluate(CAMERA_OFF)

    later = moving(data, 5, "normal", "surprised")
    with serve(tmp_path) as (url, _):
        visitor = arrive(url, camera=moving(data, 5, "happy", "sad", "sleepy", "wink"))
        page = visitor.page
        visitor.before_each_page(WATCH_CAMERA).open()
        visitor.click("Teach it your face").type("Name", "Ada")
        assert page.evaluate("streams.length") == 0
        visitor.click("Take photos").sees("I have learnt Ada")
        assert 4 <= page.locator(".kept img").count() <= 8
        assert page.evaluate(CAMERA_OFF)
        watch(later, "This is Ada")
        watch(moving(data, 9, "normal", "happy"), None)
    with serve(tmp_path, port=urlsplit(url).port):
        # The open page finds the new server by itself, and hands it the gallery.
        page.wait_for_event("response", lambda r: "do=restore" in r.url, timeout=90_000)
        saved = from_bytes(visitor.settle().go("Gallery").download("Save as a file"))
        assert "Ada" in saved.classes("person")
        visitor.go("Recognise")
        visitor.reload().sees("It also knows Ada")
        watch(later, "This is Ada")


def test_a_frame_is_kept_and_leaving_the_page_turns_the_camera_off(arrive, frames):
    visitor = arrive(camera=[scene(frames[60], 2)]).before_each_page(WATCH_CAMERA)
    visitor.open().click("Live camera").hears("s7")
    visitor.click("Keep this frame").hears("s7", "DPCA")
    visitor.click("Live camera").hears("s7")
    assert not visitor.page.evaluate(CAMERA_OFF)
    assert visitor.go("Gallery").page.evaluate(CAMERA_OFF)
    visitor.go("Recognise").sees("Live camera")
    assert visitor.page.evaluate("streams.length") == 2


def test_a_phone_without_video_enrols_with_its_own_camera(arrive, frames):
    visitor = arrive(size=PHONE).before_each_page(NO_VIDEO)
    visitor.open("?teach=true").type("Name", "Ada")
    for count in (1, 2):
        with visitor.page.expect_file_chooser() as chooser:
            visitor.page.get_by_role("button", name="Take a photo").tap()
        assert chooser.value.element.get_attribute("capture") == "user"
        photo = encode(scene(frames[count, :, ::-1]), "JPEG")
        chooser.value.set_files({"name": "image.jpg", "mimeType": "image/jpeg", "buffer": photo})
        expect(visitor.page.locator(".crops img")).to_have_count(count)
    visitor.click("Add 2 photos").sees("I have learnt Ada")
    visitor.sees("Take a photo")


def test_photos_are_dropped_on_the_page_and_can_be_discarded_or_undone(arrive, frames):
    def drop(*positions):
        photos = [b64encode(encode(scene(frames[at, :, ::-1], 2))).decode() for at in positions]
        visitor.page.evaluate(DROP, photos)

    visitor = arrive().open()
    visitor.sees("Choose a photo")
    drop(60)
    visitor.hears("s7")
    visitor.click("Teach it your face")
    expect(visitor.page.get_by_role("textbox", name="Name")).to_be_focused()
    drop(0, 1, 2)
    visitor.sees("Now type the name")
    assert findings(visitor) == []
    visitor.click("Discard photo 2").type("Name", "Ada").click("Add 2 photos").sees("learnt Ada")
    assert visitor.click("Undo").link == ""
    visitor.hears("s7")


def test_a_refused_camera_says_what_to_do(arrive):
    visitor = arrive().before_each_page(REFUSED)
    visitor.open().click("Live camera").sees("not allowed to use the camera")
    assert findings(visitor) == []
    visitor.click("Teach it your face").click("Take photos").sees("not allowed to use the camera")
    expect(visitor.page.get_by_role("button", name="Choose photos")).to_be_enabled()
