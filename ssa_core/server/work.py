"""Runs a request's work in a thread, and stops it when no one is waiting for it any more."""

import asyncio
import ctypes
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, Generic, TypeVar

from starlette.exceptions import HTTPException
from starlette.types import Receive

from ssa_core.server.settings import THREADS

Result = TypeVar("Result")

_AGAIN_SECONDS = 0.5  # Python drops an exception that lands in a finalizer, so it is sent again.


class _Stopped(BaseException):
    """Like Ctrl-C, it passes every `except Exception`."""


class _Job(Generic[Result]):
    """A call that another thread can interrupt between any two of Python's instructions.

    So the library needs no checks of its own, and a new route is stopped like the others.
    """

    def __init__(self, call: Callable[[], Result]) -> None:
        self._call, self._lock = call, threading.Lock()
        self._thread: int | None = None

    def run(self) -> Result | None:
        with suppress(_Stopped):
            try:
                with self._lock:
                    self._thread = threading.get_ident()
                return self._call()
            finally:
                self._leave()
        self._leave()  # The exception may have landed in the first try to leave.
        return None

    def stop(self, future: Future[Result | None]) -> None:
        if future.cancel() or future.done():
            return
        with self._lock:
            if self._thread:
                thread, error = ctypes.c_ulong(self._thread), ctypes.py_object(_Stopped)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, error)
        asyncio.get_running_loop().call_later(_AGAIN_SECONDS, self.stop, future)

    def _leave(self) -> None:
        with self._lock:
            self._thread = None


class Workers:
    """The threads of one process."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._threads = seconds, ThreadPoolExecutor(THREADS)

    async def run(self, call: Callable[[], Result], receive: Receive) -> Result | None:
        """Until the call ends, its client leaves, its time is up, or the server stops.

        The request's body must have been read, so that all that can still come is its end.
        """
        job = _Job(call)
        future = self._threads.submit(job.run)
        done, left = asyncio.wrap_future(future), asyncio.ensure_future(receive())
        try:
            either: list[asyncio.Future[Any]] = [done, left]
            await asyncio.wait(either, timeout=self._seconds, return_when="FIRST_COMPLETED")
            if done.done():
                return done.result()
        except asyncio.CancelledError:
            raise HTTPException(503, "the server is stopping") from None
        finally:
            left.cancel()
            done.cancel()
            job.stop(future)
        limit = f"the limit of {self._seconds:g} seconds"
        raise HTTPException(504, f"the request took over {limit}: send it in smaller parts")
