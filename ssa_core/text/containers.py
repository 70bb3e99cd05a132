"""Takes texts and pairs out of what callers have: lists, dicts, arrays, columns and frames."""

import reprlib
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np


def texts_in(values: Iterable[Any], name: str) -> Iterator[Any]:
    """A dict gives its values, and a table its one column. A missing value is an empty text."""
    if isinstance(values, str | bytes):
        raise TypeError(f"{name} must be a list of words or texts, not one str")
    if _is_table(values):
        values = _table(values, 1, f'{name} must be one column, such as frame["text"]')[:, 0]
    return map(_or_empty, _values(values))


def pairs_in(values: Iterable[Any]) -> Iterator[tuple[str, str]]:
    """A dict gives its values, and a table the rows of its two columns."""
    if _is_table(values):
        values = _table(values, 2, 'pairs must have two columns, such as frame[["a", "b"]]')
    return map(_pair, _values(values))


def _values(values: Iterable[Any]) -> Iterable[Any]:
    if not isinstance(values, Mapping):
        return values
    if any(isinstance(value, list | np.ndarray) for value in values.values()):
        raise TypeError(
            "a dict must lead from ids to texts or tuples: of a dict of columns, pass those"
        )
    return values.values()


def _pair(pair: Any) -> tuple[str, str]:
    if type(pair) is not tuple:
        if isinstance(pair, str | bytes):
            raise TypeError("each pair must be two words or texts, not one str")
        pair = tuple(pair) if isinstance(pair, Iterable) and not isinstance(pair, Mapping) else pair
    if type(pair) is not tuple or len(pair) != 2:
        raise TypeError(
            f"each pair must be a tuple of two words or texts, not {reprlib.repr(pair)}"
        )
    a, b = pair
    return pair if type(a) is type(b) is str else (_text(a), _text(b))


def _text(value: Any) -> str:
    if not isinstance(text := _or_empty(value), str):
        raise TypeError(f"a word or text must be a str, not {reprlib.repr(value)}")
    return text


def _is_table(values: object) -> bool:
    return len(getattr(values, "shape", ())) > 1


def _table(values: Any, columns: int, advice: str) -> Any:
    if values.shape[1:] != (columns,):
        raise TypeError(f"{advice}, not a table of the shape {values.shape}")
    return np.asarray(values, object)


def _or_empty(value: Any) -> Any:
    if isinstance(value, str):
        return str(value)  # not numpy's
    is_nan = isinstance(value, float | np.floating) and value != value
    return "" if value is None or is_nan or type(value).__name__ in ("NAType", "NaTType") else value
