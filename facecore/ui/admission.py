"""Let a large upload in only if there is memory for it, beside those that are still arriving."""

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from facecore.errors import DeclinedError
from facecore.memo import require_room
from facecore.memory import SLIGHT


class Admission:
    def __init__(self, app: ASGIApp) -> None:
        self.app, self.arriving = app, 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        length = Headers(scope=scope).get("content-length", "") if scope["type"] == "http" else ""
        size = 2 * int(length or 0)  # a body is held in pieces, and then whole
        try:
            require_room(size + self.arriving if size > SLIGHT else 0)
        except DeclinedError as error:
            while (await receive()).get("more_body"):  # or the browser would not hear the answer
                pass
            await JSONResponse(str(error), 503)(scope, receive, send)
            return
        self.arriving += size
        try:
            await self.app(scope, receive, send)
        finally:
            self.arriving -= size
