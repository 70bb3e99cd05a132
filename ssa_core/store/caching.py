"""A cache that does not keep its owner alive, so a model's files close with its last reference."""

import weakref
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from functools import _lru_cache_wrapper

Result = TypeVar("Result")


def cached(method: Callable[..., Result], size: int | None) -> "_lru_cache_wrapper[Result]":
    """`lru_cache` of a bound method, for an attribute of the same object."""
    bound: Any = method
    owner, function = weakref.ref(bound.__self__), bound.__func__
    return lru_cache(size)(lambda *arguments: function(owner(), *arguments))
