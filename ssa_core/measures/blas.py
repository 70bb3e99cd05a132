"""Small products are several times slower on BLAS's threads if the machine is busy."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, wraps
from typing import Any, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_lock = threading.Lock()
_limits: list[Any] = []  # one for each caller inside; only the first knows the usual number


@cache
def _controller() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


@contextmanager
def one_thread() -> Iterator[None]:
    """The limit is the whole process's, until the last caller leaves."""
    with _lock:
        _limits.append(None if _limits else _controller().limit(limits=1, user_api="blas"))
    try:
        yield
    finally:
        with _lock:
            if limit := _limits.pop():
                limit.restore_original_limits()


def on_one_thread(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """A decorator. With that of `contextlib`, warnings would point there and not at the caller."""

    @wraps(function)
    def limited(*given: Arguments.args, **named: Arguments.kwargs) -> Result:
        with one_thread():
            return function(*given, **named)

    return limited
