"""Notice the files of an upload that never arrive. Streamlit hands over the rest in silence."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath
from typing import Any
from weakref import WeakValueDictionary

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

_by_session: WeakValueDictionary[str, Counter[str]] = WeakValueDictionary()


def expect() -> Counter[str]:
    """Return the names, without folders, of the files that this browser says it will send."""
    context: Any = get_script_run_ctx()
    announced: Counter[str] = st.session_state.setdefault("announced files", Counter())
    _by_session[context.session_id] = announced
    return announced


def missing(arrived: Iterable[str]) -> list[str]:
    """Settle one upload, and be ready for the next."""
    announced = expect()
    lost = announced - Counter(PurePosixPath(path).name for path in arrived)
    announced.clear()
    return sorted(lost.elements())


def listen() -> None:
    """A browser asks for an address for each file before it sends any."""
    usual = MemoryUploadedFileManager.get_upload_urls

    def noting(manager: Any, session_id: str, file_names: Sequence[str]) -> Any:
        announced = _by_session.get(session_id, Counter())
        announced |= Counter(file_names)  # not a sum: a second try is the same file
        return usual(manager, session_id, file_names)

    MemoryUploadedFileManager.get_upload_urls = noting  # type: ignore[method-assign,assignment]
