"""The addresses at which the server is reached, found without asking anyone."""

import socket
from ipaddress import ip_address

import psutil
import streamlit as st
from streamlit import net_util

EVERY_INTERFACE = ("0.0.0.0", "::")
# Containers, virtual machines and tunnels: no phone in the hall is on these.
VIRTUAL = ("docker", "br", "veth", "vir", "vm", "vbox", "tun", "utun", "tailscale", "wg", "zt")


def machine_hosts() -> list[str]:
    """This machine's IPv4 addresses on its networks, the likeliest first."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (name.lower().startswith(VIRTUAL), address.address)
        for name, addresses in psutil.net_if_addrs().items()
        for address in addresses
        if name in up and address.family == socket.AF_INET
    ]
    hosts = (ip_address(host) for _, host in sorted(found, key=lambda pair: pair[0]))
    return [str(host) for host in hosts if not (host.is_loopback or host.is_link_local)]


def forgo_lookups() -> None:
    """Streamlit asks the internet for these when a page's origin is not the server's own."""
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]
    net_util.get_internal_ip = lambda: next(iter(machine_hosts()), None)


def _url(host: str) -> str:
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    host, path = f"[{host}]" if ":" in host else host, st.get_option("server.baseUrlPath")
    return f"{scheme}://{host}:{st.get_option('server.port')}/{path.strip('/')}".rstrip("/") + "/"


def own_address() -> str:
    """Where a browser on this machine finds the app."""
    host = st.get_option("server.address")
    return _url("127.0.0.1" if host in EVERY_INTERFACE else host)


def _class_hosts() -> list[str]:
    host, named = st.get_option("server.address"), st.get_option("browser.serverAddress")
    if host in ("127.0.0.1", "::1", "localhost"):
        return []
    if named != "localhost":
        return [named]
    return machine_hosts() if host in EVERY_INTERFACE else [host]


def class_address() -> str | None:
    """Where students find the app, or None if no other machine reaches it."""
    return next(map(_url, _class_hosts()), None)


def announcement() -> str:
    students = " or ".join(map(_url, _class_hosts()))
    if students:
        others = f"Students open:   {students}"
    elif st.get_option("server.address") in EVERY_INTERFACE:
        others = "This machine is on no network, so no student can reach it yet."
    else:
        others = "To let students in, start it with: facecore app --class"
    return f"\n  On this machine: {own_address()}\n  {others}\n  Ctrl-C stops it.\n"
