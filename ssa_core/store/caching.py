"""A cache that does not keep its owner alive, so a model's files close with its last reference."""

import os
import weakref
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from functools import _lru_cache_wrapper

Result = TypeVar("Result")


def cached(method: Callable[..., Result], size: int | None) -> "_lru_cache_wrapper[Result]":
    """`lru_cache` of a bound method, for an attribute of the same object."""
    bound: Any = method
    owner, function = weakref.ref(bound.__self__), bound.__func__
    return lru_cache(size)(lambda *arguments: function(owner(), *arguments))


def cache_folder(kind: str) -> Path:
    """Where downloads and unpacked models of one kind are kept on disk."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "ssa", kind).absolute()
