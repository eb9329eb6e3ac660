"""A lecturer, three students and an outsider, each in a browser of their own."""

import io
import re

import cv2
import numpy as np
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

from facecore.galleries import storage
from tests.browser.driver import PHONE
from tests.helpers import encode, scene

KEY = "localStorage.getItem('facecore room key 1')"
SHARE = re.compile(r"Share \d photos")


def photos(frames):
    return {f"{n}.png": encode(scene(frame, 2)) for n, frame in enumerate(frames)}


def open_room(lecturer):
    """Return the link, as a phone reads it from the screen."""
    picture = lecturer.open("room").click("Open a room").page.get_by_alt_text("QR code")
    pixels = np.asarray(Image.open(io.BytesIO(picture.screenshot())).convert("L"))
    link = cv2.QRCodeDetectorAruco().detectAndDecode(pixels)[0]
    assert link == lecturer.page.locator(".invitation p").text_content()
    return link.removeprefix(f"{lecturer.address}/")


def share(student, name, frames):
    student.type("Name", name).upload(photos(frames))
    student.click(f"Share {len(frames)} photos").sees(f"You share {len(frames)} photos")
    return student


def wall(visitor, *names):
    expect(visitor.page.locator(".wall figcaption")).to_have_text(list(names))


def offers(visitor, name):
    page, words = visitor.page, re.compile(name)
    return page.get_by_role("button", name=words).or_(page.get_by_label(words)).count() > 0


def test_a_lecturer_three_students_and_an_outsider(arrive, frames):
    lecturer, outsider = arrive(), arrive()
    link = open_room(lecturer)
    ada, twin, bo = (arrive(size=PHONE) for _ in range(3))
    to_ada, to_outsider = ada.overhear(), outsider.overhear()

    ada.open(link).sees("The lecturer can save them")
    ada.type("Name", "Adaline").upload(photos(frames[:3]))
    lecturer.sees("0 faces, 0 photos")  # choosing photos is not yet sharing them
    ada.click("Share 3 photos")
    wall(lecturer, "Adaline")
    share(twin.open(link), "Adaline", frames[20:22]).sees("Someone else had that name first")
    share(bo.open(link), "<b>Bo</b> *Li*", frames[40:42])
    wall(lecturer, "<b>Bo</b> *Li*", "Adaline (2)", "Adaline")
    for selector, count in ((".class-eigenfaces", 3), (".class-map", 3), (".class-pairs", 6)):
        expect(lecturer.page.locator(f"{selector} img")).to_have_count(count)
        expect(lecturer.page.locator(selector)).to_be_in_viewport(ratio=1)
    for visitor in (lecturer, ada):
        found = Axe().run(visitor.page, context=".st-key-room").response["violations"]
        assert [v["id"] for v in found if v["impact"] in ("serious", "critical")] == []

    # The room is a gallery, which a member can try but not take away.
    ada.click("Try a new photo against the class", "link")
    ada.upload(photos(frames[6:7])).hears("Adaline")
    assert not offers(ada, "Download")
    seen_by_ada = ada.link
    assert "join" not in seen_by_ada
    ada.go("Gallery").sees("7 photos at")
    assert not offers(ada, "Save as a file")
    ada.click("Import or open", "tab")
    assert ada.page.get_by_text("Join what I upload").count() == 0
    assert lecturer.go("Eigenfaces").link == "eigenfaces?gallery=room"
    assert offers(lecturer, "Download")

    wrong = link[:-1] + ("b" if link.endswith("a") else "a")
    for attempt in ("room", wrong, seen_by_ada):
        outsider.open(attempt)
    outsider.sees("in no open class room")
    assert b"Adaline" in b"".join(to_ada)
    assert not re.search(rb"Adaline|3 faces|7 photos|\(live\)", b"".join(to_outsider))
    for visitor in (lecturer, ada, twin):
        key = visitor.page.evaluate(KEY)
        assert key not in link + visitor.link + seen_by_ada
        assert key.encode() not in b"".join(to_ada)

    # One of the two namesakes leaves, after a reload, and takes only her own photos.
    lecturer.go("Class room").reload()
    twin.reload().sees("as Adaline (2)")
    assert not offers(twin, "Lock|Remove|Save")
    twin.click("Pairs", "tab").sees("Nearest to you")
    twin.click("You", "tab").click("Take my photos out")
    wall(lecturer, "<b>Bo</b> *Li*", "Adaline")
    expect(ada.page.get_by_text("5 photos at")).to_be_visible()

    lecturer.click("Lock")
    outsider.open(link).sees("has locked this room")
    assert b"Adaline" not in b"".join(to_outsider)
    lecturer.click("Remove").choose("Person", "<b>Bo</b> *Li*").click("Remove their photos")
    wall(lecturer, "Adaline")
    bo.sees("has locked this room")

    lecturer.page.keyboard.press("Escape")
    lecturer.sees("Not saved. Wiped after 4 hours without use")
    saved = storage.from_bytes(lecturer.click("Save or close").download("Save as a file"))
    assert saved.classes("person") == {"Adaline": [0, 1, 2]}
    lecturer.sees("Not saved.")
    lecturer.click("I have the file").sees("Saved. Wiped")
    lecturer.click("Close and wipe").sees("Open a room")
    ada.sees("in no open class room")
    twin.sees("No room is open at this link")


def test_a_burst_a_refusal_a_lost_connection_and_forgetting(arrive, address, frames):
    lecturer, sockets = arrive(address), []  # a tab of its own, as this route cannot be undone
    lecturer.page.route_web_socket(
        "**/_stcore/stream", lambda socket: sockets.append((socket, socket.connect_to_server()))
    )
    link = open_room(lecturer)
    student = arrive(size=PHONE, camera=[scene(frame, 2) for frame in frames[:5] for _ in range(4)])
    student.open(link).type("Name", "Ada").click("Take photos")
    student.page.route("**/inbox/*kept=*", lambda route: route.abort())  # so it misses the lock
    lecturer.click("Lock")
    student.click(SHARE).sees("nothing was shared")
    lecturer.click("Unlock")
    for end in sockets[0]:
        end.close()
    student.click(SHARE)
    student.page.unroute("**/inbox/*kept=*")
    wall(lecturer, "Ada")
    assert len(sockets) > 1
    assert offers(lecturer, "Lock")

    student.open("gallery?gallery=room")
    student.page.get_by_test_id("stExpandSidebarButton").tap()
    student.click("Forget my photos").click("Forget them all")
    lecturer.sees("0 faces, 0 photos")


def test_a_browser_that_refuses_storage_is_told(arrive):
    visitor = arrive().before_each_page(
        """const set = Storage.prototype.setItem;
        Storage.prototype.setItem = function (key, value) {
            if (key.startsWith('facecore')) throw new DOMException('', 'QuotaExceededError');
            set.call(this, key, value);
        }"""
    )
    visitor.open("room").sees("If you reload, you lose control")
