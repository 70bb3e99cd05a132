"""Deals a step's records to local tasks, each as it becomes free.

Equal shares would not end together, since records differ in cost and cores in speed.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import IO

from .records import Extent

_CHUNK_BYTES = 1 << 20

# A record that no job reads. No pipe has room for it, so it is sent only once its task reads on.
PAUSE = b"pause.0\t0 %b\n" % (b"." * _CHUNK_BYTES)


class Feed:
    """The records of one step, largest first."""

    def __init__(self, groups: Iterable[list[Extent]], tasks: int, after: bytes = b"") -> None:
        """A group goes whole to one task, and `after` follows it. No task is left without one."""
        groups = sorted(groups, key=_size, reverse=True)
        self.firsts, self._waiting = groups[:tasks], deque(groups[tasks:])
        self._after = after
        self._size, self._sent = sum(map(_size, groups)), [0] * tasks

    def share_sent(self) -> float:
        """The step's progress, from 0 to 1."""
        return sum(self._sent) / self._size

    def send(self, task: int, pipe: IO[bytes]) -> None:
        """Writes records to a task until none is left, and closes its pipe."""
        with suppress(BrokenPipeError), pipe:  # A task that has failed says why itself.
            for group in self._groups(task):
                for _, name, start, size in group:
                    with open(name, "rb", buffering=0) as file:
                        file.seek(start)
                        for left in range(size, 0, -_CHUNK_BYTES):
                            self._sent[task] += pipe.write(file.read(min(left, _CHUNK_BYTES)))
                pipe.write(self._after)
                pipe.flush()

    def _groups(self, task: int) -> Iterator[list[Extent]]:
        yield self.firsts[task]
        with suppress(IndexError):  # Another task's thread may take the last at any time.
            while True:
                yield self._waiting.popleft()


def _size(group: list[Extent]) -> int:
    return sum(extent.size for extent in group)
