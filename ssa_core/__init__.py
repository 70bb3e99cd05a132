"""How related two words or texts are, by the Wikipedia concepts that they share."""

from ssa_core.errors import (
    FileError,
    MissingExtraError,
    ModelError,
    SSAError,
    UnknownWordError,
    UnknownWordWarning,
    UsageError,
)
from ssa_core.model import Model, load, score

__version__ = "0.1.0"

__all__ = [
    "FileError",
    "MissingExtraError",
    "Model",
    "ModelError",
    "SSAError",
    "UnknownWordError",
    "UnknownWordWarning",
    "UsageError",
    "load",
    "score",
]
