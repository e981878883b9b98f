"""Runs each request in a thread of its own, and sends its lines as they come. A closed connection cancels it."""

from __future__ import annotations

import asyncio
import json
import traceback
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import suppress
from threading import Thread

from starlette.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from dlx_core import GaveUp, InputError
from dlx_core.polling import Watcher

from .._service.cancellation import Cancelled, stop_if_set
from ..kit import RuleError
from .job import Job, Line

_BEAT = 0.2  # seconds between reports of progress


class Reply(StreamingResponse):
    """Its last line has `about` and, if the work failed, `error`. `ended` is called once the thread has ended."""

    def __init__(self, job: Job, work: Iterator[Line], kind_file: str | None, ended: Callable[[], None]) -> None:
        super().__init__(self._lines(), media_type="application/x-ndjson")
        self._job, self._work, self._kind_file, self._ended = job, work, kind_file, ended
        self._loop, self._queue = asyncio.get_running_loop(), asyncio.Queue[str | None]()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def cancel_on_disconnect() -> None:
            await self.listen_for_disconnect(receive)
            self._job.cancel.set()

        Thread(target=self._run, daemon=True).start()
        listening = asyncio.create_task(cancel_on_disconnect())
        try:
            await self.stream_response(send)
        finally:
            listening.cancel()
            self._job.cancel.set()

    async def _lines(self) -> AsyncIterator[str]:
        while True:
            try:
                line = await asyncio.wait_for(self._queue.get(), _BEAT)
            except asyncio.TimeoutError:
                line = json.dumps({"progress": self._job.progress()}) + "\n"
            if line is None:
                return
            yield line

    def _run(self) -> None:
        last: Line = {"about": self._job.about}
        try:
            with Watcher(lambda: stop_if_set(self._job.cancel)):
                for line in self._work:
                    self._send(line)
                    stop_if_set(self._job.cancel)
        except Cancelled:
            last["error"] = "the server has stopped"  # if it was the page that cancelled, it does not read this
        except Exception as error:
            last["error"] = self._in_words(error)
        finally:
            self._send(last)
            self._in_the_loop(self._queue.put_nowait, None)
            self._in_the_loop(self._ended)

    def _send(self, line: Line) -> None:
        self._in_the_loop(self._queue.put_nowait, json.dumps(line) + "\n")

    def _in_the_loop(self, function: Callable[..., None], *arguments: object) -> None:
        with suppress(RuntimeError):  # the server may have ended
            self._loop.call_soon_threadsafe(function, *arguments)

    def _in_words(self, error: Exception) -> str:
        if isinstance(error, GaveUp):
            return self._job.out_of_time
        if isinstance(error, MemoryError):
            return "gave up: out of memory"
        if isinstance(error, InputError) and not isinstance(error, RuleError):
            return str(error)
        if self._kind_file is not None:
            from .._kind_file import fault_in_use

            return str(fault_in_use(self._kind_file, error))
        traceback.print_exception(error)
        return f"internal error: {error!r}; the server's terminal shows where"
