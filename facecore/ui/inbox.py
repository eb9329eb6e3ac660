"""Let a piece in the browser call Python without running the page again.

Photos, video frames, galleries and figures travel this way: as plain bytes, held only in memory.
An inbox has an address that cannot be guessed, and lasts as long as its visitor's session.
"""

import asyncio
import secrets
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from facecore.errors import FacecoreError
from facecore.work import cores

# Takes the query and the body, and returns bytes or anything that JSON holds. It runs outside
# the page's script, so it cannot use Streamlit.
Handler = Callable[[Mapping[str, str], bytes], Any]


@dataclass(eq=False)
class _Inbox:
    handle: Handler
    megabytes: int
    queued: bool
    token: str = field(default_factory=secrets.token_urlsafe)


_inboxes: WeakValueDictionary[str, _Inbox] = WeakValueDictionary()
# Were a hall's photos all searched at once, every click would wait among them for a core.
_queue = ThreadPoolExecutor(max(1, cores() - 1), "inbox")
SMALL = 2_000  # bytes: a name or an order, which need not wait behind photos


def address(name: str, handle: Handler, *, megabytes: int, queued: bool = False) -> str:
    """Return where this visitor's browser reaches `handle`, relative to the page.

    With `queued`, photos wait their turn with those of other visitors.
    """
    inbox: _Inbox = st.session_state.setdefault(f"inbox {name}", _Inbox(handle, megabytes, queued))
    inbox.handle, _inboxes[inbox.token] = handle, inbox
    return f"inbox/{inbox.token}"


def close(name: str) -> None:
    """Let go of the handler, and of any model or photo that it holds."""
    st.session_state.pop(f"inbox {name}", None)


async def _deliver(request: Request) -> Response:
    inbox = _inboxes.get(request.path_params["token"])
    if inbox is None:
        return JSONResponse("The connection to the server was lost. Try again.", 404)
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > inbox.megabytes * 1024**2:
                return JSONResponse(f"the file is over the limit of {inbox.megabytes} MB", 413)
        call = partial(inbox.handle, request.query_params, bytes(body))
        if inbox.queued and len(body) > SMALL:
            answer = await asyncio.wrap_future(_queue.submit(call))
        else:
            answer = await run_in_threadpool(call)
    except ClientDisconnect:
        return Response(status_code=400)
    except FacecoreError as error:
        return JSONResponse(str(error), 422)
    if isinstance(answer, bytes):
        return Response(answer, 200, {"Cache-Control": "no-store"}, "application/octet-stream")
    return JSONResponse(answer)


ROUTE = Route("/{base:path}inbox/{token}", _deliver, methods=["GET", "POST"])
