"""Show any wait on any page, with a button that stops it."""

import time
from html import escape
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import add_script_run_ctx, get_script_run_ctx

from facecore import work

UNNOTICED = 0.5  # seconds; a shorter wait is not shown


class StoppedError(Exception):
    """The page needs the work that its visitor stopped."""


def begin(page: str) -> None:
    """Make the place where waits show."""
    state, view = st.session_state, (page, st.query_params.to_dict())
    state["waiting place"], state["waiting bar"] = st.container(key="waiting"), None
    state["waiting since"] = time.monotonic()
    state["is stopped"] = state.pop("stopped at", None) == view
    state["view"] = view


def end() -> None:
    st.session_state["waiting since"] = None  # a fragment's wait counts from its own start


def offer_to_go_on() -> None:
    """Stay stopped, until the visitor asks again or moves to another view."""
    _stop()
    st.info("Stopped. Change a setting, or run it again.")
    st.button("Run again", on_click=st.session_state.pop, args=("stopped at", None))


def _stop() -> None:
    st.session_state["stopped at"] = st.session_state["view"]


def _place_for_bar() -> Any:
    """Its button is drawn once a run, at the first wait that is long enough to show."""
    state = st.session_state
    if state["waiting bar"] is None:
        with state["waiting place"]:
            state["waiting bar"] = st.empty()
            st.button("Stop", icon=":material/stop:", key="stop waiting", on_click=_stop)
    return state["waiting bar"]


def _watch(job: work.Job) -> None:
    state, start = st.session_state, time.monotonic()
    since, shown = state["waiting since"], False
    add_script_run_ctx(job)
    job.start()
    while not job.wait(work.GLANCE):
        waited = time.monotonic() - (since or start)
        if waited > UNNOTICED:
            if since and state["is stopped"]:
                raise StoppedError
            # Drawing is also where Streamlit ends a run, after a click or when the tab closes.
            _place_for_bar().html(_bar(job, waited))
            shown = True
    if shown:
        _place_for_bar().empty()


def _bar(job: work.Job, waited: float) -> str:
    value, doing = job.share, escape(job.doing or "Working")
    known, far = ("", f"{waited:.0f} s") if value is None else (f' value="{value}"', f"{value:.0%}")
    return f"<label>{doing}: {far}<progress{known}></progress></label>"


def _find_watcher() -> work.Watcher | None:
    in_a_page = get_script_run_ctx(suppress_warning=True) and "waiting place" in st.session_state
    return _watch if in_a_page else None


work.find_watcher = _find_watcher
