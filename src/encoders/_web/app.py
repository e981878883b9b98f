"""The routes: the page's files, and `POST /api/QUESTION`. A request that is refused gets its cause as plain text."""

from __future__ import annotations

import asyncio
import mimetypes
from pathlib import Path

import msgspec
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from . import limits
from .catalogue import Catalogue
from .guard import Guard
from .job import Job
from .messages import About
from .questions import QUESTIONS
from .streaming import Reply


class Site:
    def __init__(self, catalogue: Catalogue, seconds: float) -> None:
        self._catalogue, self._seconds = catalogue, seconds
        self._room = asyncio.Semaphore(limits.AT_ONCE)
        self.jobs: set[Job] = set()  # those that are at work
        mimetypes.add_type("text/javascript", ".js")  # Windows may say otherwise, and a browser then refuses a module
        files = StaticFiles(directory=Path(__file__).with_name("static"), html=True)
        routes = [Route("/api/{question}", self._answer, methods=["POST"]), Mount("/", files)]
        self.app: ASGIApp = Guard(Starlette(routes=routes))

    def cancel_all(self) -> None:
        for job in list(self.jobs):
            job.cancel.set()

    async def _answer(self, request: Request) -> Response:
        if request.path_params["question"] not in QUESTIONS:
            raise HTTPException(404, "there is no such question")
        shape, question = QUESTIONS[request.path_params["question"]]
        try:
            message = msgspec.json.decode(await _body(request), type=shape)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise HTTPException(400, f"this request cannot be read: {error}") from None
        try:
            await asyncio.wait_for(self._room.acquire(), limits.WAITING)
        except asyncio.TimeoutError:
            raise HTTPException(429, f"{limits.AT_ONCE} requests are at work already; stop one, or wait") from None
        job = Job(self._catalogue, self._seconds)
        self.jobs.add(job)

        def ended() -> None:
            self.jobs.remove(job)
            self._room.release()

        kind_file = self._catalogue.files.get(message.puzzle.kind) if isinstance(message, About) else None
        return Reply(job, question(job, message), kind_file, ended)


async def _body(request: Request) -> bytes:
    """Another site's page cannot send JSON under that type without asking first, and it would be refused."""
    if request.headers.get("content-type", "").partition(";")[0].strip() != "application/json":
        raise HTTPException(415, "a request must be JSON")
    body = bytearray()
    try:
        async for piece in request.stream():
            body += piece
            if len(body) > limits.MOST_BYTES:
                raise HTTPException(413, f"a request may have at most {limits.MOST_BYTES >> 20} MB")
    except ClientDisconnect:
        raise HTTPException(400, "the request was broken off") from None
    return bytes(body)
