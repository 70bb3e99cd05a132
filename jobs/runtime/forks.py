"""Starts local tasks as forks of one process, which imports their code once for a whole build.

A new interpreter takes half a second to import it, which would be a quarter of a small build.
"""

import gc
import json
import os
import runpy
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, nullcontext, suppress
from subprocess import DEVNULL
from typing import IO

from ..errors import BuildError
from .code import project_links

_LONGEST_REQUEST = 1 << 17  # bytes; a socket's buffer holds no more


class Fork:
    """A running task, with those parts of `Popen` that the runner uses."""

    def __init__(self, stdin: IO[bytes] | None, news: IO[bytes]) -> None:
        """`news` has a line with the task's id, and at its end a line with its status."""
        self.stdin, self._news, self._lock = stdin, news, threading.Lock()
        self._id = self._next()
        self._status: int | None = None

    def wait(self) -> int:
        """The task's status, once it has ended."""
        with self._lock:
            if self._status is None:
                with self._news:
                    self._status = self._next()
            return self._status

    def kill(self) -> None:
        """Ends the task, unless it has ended."""
        if self._status is None:
            with suppress(ProcessLookupError):
                os.kill(self._id, signal.SIGKILL)

    def _next(self) -> int:
        if not (line := self._news.readline()):
            raise BuildError("the process that starts the tasks has ended: was it killed?")
        return int(line)


class ForkServer(ExitStack):
    """It starts with the first task, in that task's environment, and ends when it is closed."""

    _line: socket.socket | None = None

    def start(
        self,
        command: Sequence[str],
        files: tuple[IO[bytes] | None, IO[bytes], IO[bytes]],
        folder: str,
        env: Mapping[str, str],
    ) -> "Fork | subprocess.Popen[bytes]":
        """With no file for its input, a task gets a pipe. Threads must take turns to call this."""
        stdin, stdout, stderr = files
        request = json.dumps([command[1:], os.path.abspath(folder), env]).encode()
        # macOS's libraries do not survive a fork, and --python-bin or --setup changes the command.
        is_plain = command[0] == sys.executable and command[1].endswith(".py")
        if sys.platform != "linux" or not is_plain or len(request) > _LONGEST_REQUEST:
            source = stdin or subprocess.PIPE
            return subprocess.Popen(
                command, stdin=source, stdout=stdout, stderr=stderr, cwd=folder, env=env
            )
        self._line = self._line or self._connect(env)
        (piped, pipe), (news, teller) = (None, None) if stdin else _pipe(), _pipe()
        with piped or nullcontext(), teller, suppress(ConnectionError):
            sent = [file.fileno() for file in (stdin, piped, stdout, stderr, teller) if file]
            socket.send_fds(self._line, [request], sent)
        return Fork(pipe, news)

    def _connect(self, env: Mapping[str, str]) -> socket.socket:
        ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        links, command = self.enter_context(project_links()), [sys.executable, "-m", __name__]
        with theirs:
            server = subprocess.Popen(
                command, stdin=theirs.fileno(), stdout=DEVNULL, stderr=DEVNULL, cwd=links, env=env
            )
        self.enter_context(server)
        return self.enter_context(ours)


def _pipe() -> tuple[IO[bytes], IO[bytes]]:
    reading, writing = os.pipe()
    return open(reading, "rb"), open(writing, "wb")


def _serve() -> None:
    """Each task has a parent of its own, which waits for it and tells how it ended."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The driver ends the tasks.
    line = socket.socket(fileno=os.dup(0))
    while (received := socket.recv_fds(line, _LONGEST_REQUEST, 4))[0]:
        (arguments, folder, env), (*streams, teller) = json.loads(received[0]), received[1]
        with suppress(Exception):  # The task will raise it again, into its log.
            runpy.run_path(os.path.join(folder, arguments[0]))
        gc.freeze()  # Looking for garbage would copy the shared pages.
        if not os.fork():
            line.close()
            if not (task := os.fork()):
                os.close(teller)
                return _run(arguments, folder, env, streams)
            _close(streams)
            with suppress(OSError):
                os.write(teller, b"%d\n" % task)
                os.write(teller, b"%d\n" % os.waitstatus_to_exitcode(os.wait()[1]))
            os._exit(0)
        _close([*streams, teller])
        os.waitpid(-1, os.WNOHANG)
    with suppress(ChildProcessError):  # Their CPU time counts as the build's only if it waits.
        while True:
            os.wait()


def _run(arguments: list[str], folder: str, env: dict[str, str], streams: list[int]) -> None:
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
    _close(streams)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    sys.argv = arguments
    runpy.run_path(arguments[0], run_name="__main__")


def _close(descriptors: list[int]) -> None:
    for descriptor in descriptors:
        os.close(descriptor)


if __name__ == "__main__":
    _serve()
