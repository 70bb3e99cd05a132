"""Compares the tags that documents were given with their right ones."""

from collections.abc import Iterable, Set
from typing import NamedTuple

import numpy as np


class Figures(NamedTuple):
    """Each from 0 to 1."""

    precision: float
    recall: float
    f1: float


class TagEvaluation(NamedTuple):
    """A document with no right tag counts only in `micro`, where its tags are mistakes."""

    documents: int
    by_document: Figures  # the means of each one's figures
    micro: Figures  # of all tags together


def evaluate_tags(documents: Iterable[tuple[Set[str], Set[str]]]) -> TagEvaluation:
    """From the ids that each was given, and its right ones. Some must have any."""
    counts = np.array([(len(given & right), len(given), len(right)) for given, right in documents])

    def figures(hits: np.ndarray, given: np.ndarray, right: np.ndarray) -> Figures:
        each = hits / given.clip(min=1), hits / right, 2 * hits / (given + right)
        return Figures(*(float(own.mean()) for own in each))

    by_document = figures(*counts[counts[:, 2] > 0].T)
    return TagEvaluation(len(counts), by_document, figures(*counts.sum(axis=0)[:, None]))
