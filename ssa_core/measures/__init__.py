"""The interface of a measure, the default measure, and those of the thesis."""

from ssa_core.measures.base import Measure

__all__ = ["Measure"]
