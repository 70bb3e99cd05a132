"""A cache that does not keep its owner alive, so a model's files close with its last reference."""

import os
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from ssa_core.text.caching import bounded

if TYPE_CHECKING:
    from functools import _lru_cache_wrapper

Result = TypeVar("Result")


def cached(method: Callable[..., Result], size: int | None) -> "_lru_cache_wrapper[Result]":
    """`bounded`, of a bound method, for an attribute of the same object."""
    bound: Any = method
    owner, function = weakref.ref(bound.__self__), bound.__func__
    return bounded(lambda *arguments: function(owner(), *arguments), size)


def cache_folder(kind: str) -> Path:
    """Where downloads and unpacked models of one kind are kept on disk."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "ssa", kind).absolute()
