"""The `app` command, as docs/serving.md describes it."""

import http.client
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

from facecore import load_gallery, save_gallery
from facecore.cli import main
from facecore.ui.network import machine_hosts
from tests.browser.driver import free_port, serve, wait_for
from tests.helpers import class_folders, encode, scene, written

MANUAL = (Path(__file__).parents[2] / "docs/serving.md").read_text("utf-8")
APP = ("facecore", "app")
# Notes each attempt to connect or to look up a name, and stops it before it is made.
INTERCEPT = """
import os, sys
def intercept(event, details):
    looks_up = event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr")
    binds = looks_up and details[0] in ("0.0.0.0", "::", "127.0.0.1")
    if (looks_up and not binds) or event in ("socket.connect", "socket.sendto"):
        with open(os.path.join(os.path.dirname(__file__), "attempts"), "a") as log:
            print(event, details, file=log)
        raise OSError("intercepted")
sys.addaudithook(intercept)
sys.modules["uvloop"] = None  # it would connect unheard; Python's own loop takes its place
"""
# Notes every file that is opened for writing, unnamed temporary ones included.
WATCH_WRITES = """
log = open(os.path.join(os.path.dirname(__file__), "written"), "a", encoding="utf-8")
def note(event, details):
    if event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR):
        print(details[0], file=log, flush=True)
sys.addaudithook(note)
sys.dont_write_bytecode = True
"""


def handshake(url, origin):
    """Ask for the app's WebSocket as a page at `origin` would, and return the status."""
    connection = http.client.HTTPConnection(url.removeprefix("http://"), timeout=60)
    headers = {"Connection": "Upgrade", "Upgrade": "websocket", "Origin": origin}
    headers |= {"Sec-WebSocket-Version": "13", "Sec-WebSocket-Key": "A" * 22 + "=="}
    connection.request("GET", "/_stcore/stream", headers=headers)
    return connection.getresponse().status


@pytest.mark.parametrize("flags", [("--class",), ("--server.address", "0.0.0.0")])
def test_a_class_server_prints_its_address_and_a_photo_reaches_neither_network_nor_disk(
    arrive, frames, tmp_path, flags
):
    (tmp_path / "sitecustomize.py").write_text(INTERCEPT + WATCH_WRITES, "utf-8")
    path = os.pathsep.join([str(tmp_path), *sys.path])
    attempts, output = tmp_path / "attempts", []
    knock = f"import socket; socket.socket().connect(('127.0.0.1', {free_port()}))"
    subprocess.run([sys.executable, "-c", knock], env={"PYTHONPATH": path}, capture_output=True)
    assert "socket.connect" in attempts.read_text("utf-8")
    attempts.unlink()

    with serve(tmp_path, (*APP, *flags), output=output, PYTHONPATH=path) as (url, server):
        if flags == ("--class",):
            visitor = arrive(url).open()
            visitor.sees("Nearest match")
            before = (tmp_path / "written").read_text("utf-8")
            visitor.upload({"large.bmp": encode(scene(frames[60], zoom=9), "BMP")}).hears("s7")
            assert (tmp_path / "written").read_text("utf-8") == before
        assert (handshake(url, url), handshake(url, "http://elsewhere.invalid")) == (101, 403)
        listening = [c for c in psutil.Process(server.pid).net_connections() if not c.raddr]
        assert {c.laddr.ip for c in listening} <= {"0.0.0.0", "::"}
    assert not attempts.exists(), attempts.read_text("utf-8")
    hosts = machine_hosts()
    assert (url.replace("127.0.0.1", hosts[0]) if hosts else "on no network") in output[0]


def test_the_users_settings_win_and_the_app_opens_on_a_prepared_set(arrive, frames, tmp_path):
    save_gallery(
        load_gallery(written(tmp_path / "set", class_folders(frames))), tmp_path / "a.faces"
    )
    settings = b'[theme]\nbaseFontSize = 19\nbackgroundColor = "#FFFFF0"\n'
    home = written(tmp_path / "home", {".streamlit/config.toml": settings})
    command = (*APP, "--gallery", str(tmp_path / "a.faces"))
    with serve(tmp_path, command, HOME=str(home), USERPROFILE=str(home)) as (url, _):
        visitor = arrive(url).open("gallery")
        expect(visitor.page.locator("html")).to_have_css("font-size", "19px")
        expect(visitor.page.locator(".stApp")).to_have_css("background-color", "rgb(255, 255, 240)")
        visitor.sees("6 photos")
        visitor.choose("Gallery", "Sample faces (ORL)").sees("400 photos")
        assert visitor.link == "gallery?gallery=orl"
        visitor.back().sees("6 photos")


def test_the_check_that_a_page_calls_no_other_site_can_fail(arrive):
    visitor = arrive().open("room")
    for call in ("fetch(address).catch(() => {})", "new Image().src = address"):
        with visitor.page.expect_event("pageerror"):
            visitor.page.evaluate(f"address => void ({call})", f"http://127.0.0.1:{free_port()}/")
        assert "a request left the server" in visitor.faults.pop()


def test_a_missing_gallery_is_refused_before_the_server_starts(tmp_path):
    command = [sys.executable, "-m", *APP, "--gallery", str(tmp_path / "none.faces")]
    run = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (run.returncode, run.stdout) == (2, "")
    assert "no gallery, folder or file called" in run.stderr


def test_the_help_fits_a_screen(capsys):
    with pytest.raises(SystemExit):
        main(["app", "--help"])
    shown = capsys.readouterr().out
    assert "--class" in shown
    assert len(shown.splitlines()) <= 24


@pytest.mark.parametrize("moment", ["importing", "starting", "serving"])
def test_ctrl_c_gives_no_traceback(moment, tmp_path):
    port = free_port()
    command = [sys.executable, "-m", *APP, "--port", str(port), "--server.headless", "true"]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    try:
        while moment == "importing" and sum(psutil.Process(server.pid).cpu_times()[:2]) < 0.2:
            time.sleep(0.01)
        if moment != "importing":
            wait_for(port, server)
        if moment == "serving":
            assert handshake(f"http://127.0.0.1:{port}", f"http://127.0.0.1:{port}") == 101
        for _ in range(2):
            server.send_signal(signal.SIGINT)
            time.sleep(0.05)
        assert "Traceback" not in server.communicate(timeout=30)[0]
        assert server.returncode == -signal.SIGINT
    finally:
        server.kill()


@contextmanager
def nginx(folder, location):
    program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if not program:
        pytest.skip("needs nginx")
    port = free_port()
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; error_log stderr; events {{}} http {{"
        f"access_log off; {temporary} server {{ listen 127.0.0.1:{port}; {location} }} }}",
        "utf-8",
    )
    proxy = subprocess.Popen([program, "-e", "stderr", "-c", folder / "nginx.conf"])
    try:
        wait_for(port, proxy)
        yield f"http://127.0.0.1:{port}"
    finally:
        proxy.kill()
        proxy.wait()


def test_behind_nginx_as_the_manual_sets_it_up(arrive, address, frames, tmp_path):
    location = re.search(r"```nginx\n(.*?)```", MANUAL, re.DOTALL)[1]
    with nginx(tmp_path, location.replace("http://127.0.0.1:8501", address)) as url:
        # Under a name of its own, as a proxy has, the app accepts only what Host vouches for.
        url = url.replace("127.0.0.1", "faces.test")
        visitor = arrive(url).open()
        visitor.upload({"large.bmp": encode(scene(frames[60], zoom=9), "BMP")}).hears("s7")
        visitor.go("By hand").back().hears("s7")
