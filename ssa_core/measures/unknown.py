"""What happens when a measure knows no word of a text."""

import inspect
import math
import reprlib
import traceback
import warnings
from collections.abc import Sequence
from itertools import takewhile
from typing import Literal, get_args

from ssa_core.errors import UnknownWordError, UnknownWordWarning, UsageError
from ssa_core.store.values import Word

Unknown = Literal["warn", "nan", "error"]

_CHOICES = get_args(Unknown)


def checked(unknown: Unknown) -> Unknown:
    """Refuses any other value than the three."""
    if unknown not in _CHOICES:
        raise UsageError(f"unknown must be one of {_CHOICES}, not {unknown!r}")
    return unknown


def why_unknown(text: str, words: Sequence[Word]) -> str:
    """For a message: what is wrong with a text that cannot be scored."""
    if not words:
        return f"{reprlib.repr(text)} has no content word (stop words are left out)"
    return f"the model does not know {'any word of ' * (len(words) > 1)}{reprlib.repr(text)}"


def unknown_score(reason: str, unknown: Unknown) -> float:
    """Raises, gives NaN, or warns and gives 0, as the caller chose."""
    if unknown == "error":
        raise UnknownWordError(reason)
    if unknown == "nan":
        return math.nan
    warn(f"{reason}, so the score is 0")
    return 0.0


def warn(message: str) -> None:
    """Blames the caller's line. (`skip_file_prefixes` does this from Python 3.12.)"""
    frames = (frame for frame, _ in traceback.walk_stack(inspect.currentframe()))
    ours = takewhile(
        lambda frame: frame.f_globals.get("__name__", "").startswith("ssa_core"), frames
    )
    warnings.warn(message, UnknownWordWarning, stacklevel=len(list(ours)) + 1)
