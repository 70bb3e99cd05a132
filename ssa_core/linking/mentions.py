"""What the linker is given: texts, thresholds and wiki links."""

import reprlib
from bisect import bisect
from collections.abc import Sequence
from typing import TypeVar

from ssa_core.errors import UsageError
from ssa_core.linking.senses import linked_concepts
from ssa_core.linking.settings import DEFAULT_THRESHOLD
from ssa_core.results.mentions import Mention
from ssa_core.store.reader import Store

MAX_LINKED_LENGTH = 16 << 20

Item = TypeVar("Item")


def wiki_links(store: Store, code: str, text: str) -> list[tuple[Mention, int]]:
    """Each `[[Title]]` that names a concept, with that concept."""
    found = linked_concepts(store, code, text)
    return [(Mention(*link.span(), store.title(c), 1.0), c) for link, c in found]


def outside(links: list[Mention], items: list[Item], places: Sequence[Sequence[int]]) -> list[Item]:
    """The items whose places overlap no link."""
    ends = [link.end for link in links]
    starts = [*(link.start for link in links), float("inf")]
    return [
        item
        for item, (start, end) in zip(items, places, strict=True)
        if end <= starts[bisect(ends, start)]
    ]


def checked_threshold(threshold: float | None) -> float:
    """Refuses what is no confidence. None gives the default."""
    if threshold is not None and not 0 <= threshold <= 1:
        raise UsageError(f"threshold must be from 0 to 1, not {threshold}")
    return DEFAULT_THRESHOLD if threshold is None else threshold


def checked_text(text: str) -> str:
    """Refuses what is no str, or is too long."""
    if not isinstance(text, str):
        raise TypeError(f"a text must be a str, not {reprlib.repr(text)}")
    if len(text) > MAX_LINKED_LENGTH:
        raise UsageError(
            f"a text of {len(text):,} characters is over the limit of {MAX_LINKED_LENGTH:,}: "
            "link it in parts"
        )
    return text
