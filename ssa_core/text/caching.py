"""A cache whose bytes are bounded, whatever texts it is asked about."""

import weakref
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from functools import _lru_cache_wrapper

Result = TypeVar("Result")

MOST_CHARACTERS = 1 << 19  # of a cache's keys. A value grows with its key, or has a fixed size.


def bounded(function: Callable[..., Result], size: int | None) -> "_lru_cache_wrapper[Result]":
    """`lru_cache`, which also starts afresh once it has taken in `MOST_CHARACTERS` of keys."""
    characters = 0

    def missed(*arguments: object) -> Result:
        nonlocal characters
        characters += _characters_in(arguments)
        if characters > MOST_CHARACTERS and (full := own()):
            full.cache_clear()
            characters = 0
        return function(*arguments)

    cache = lru_cache(size)(missed)
    own = weakref.ref(cache)  # A cycle would keep a dropped model's files open.
    return cache


def _characters_in(key: tuple[object, ...]) -> int:
    total = 0
    for part in key:
        if isinstance(part, str):
            total += len(part)
        elif isinstance(part, tuple):
            total += _characters_in(part)
    return total
