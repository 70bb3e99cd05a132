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
from ssa_core.linking.concepts import Concept
from ssa_core.linking.senses import Sense
from ssa_core.model import Model, load, score
from ssa_core.results.mentions import Mention

__version__ = "0.2.0"

__all__ = [
    "Concept",
    "FileError",
    "Mention",
    "MissingExtraError",
    "Model",
    "ModelError",
    "SSAError",
    "Sense",
    "UnknownWordError",
    "UnknownWordWarning",
    "UsageError",
    "load",
    "score",
]
