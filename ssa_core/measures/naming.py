"""Finds the phrases of two texts that name one concept, as "USA" and "United States" do."""

from collections.abc import Sequence

from ssa_core.measures.reading import Text
from ssa_core.store.reader import Store

Namesakes = list[tuple[str, str]]  # a stem of the first text, and one of the second


def namesakes(store: Store, pairs: Sequence[tuple[Text, Text]], longest: int) -> list[Namesakes]:
    """Of each pair. All texts are looked up at once, with a blank that no phrase has after each."""
    spellings: list[str] = []
    stems: list[str] = []
    owners: list[dict[int, set[str]]] = []
    named: list[dict[int, set[str]]] = []
    for text in (text for pair in pairs for text in pair):
        named.append({})
        spellings += [*text.spellings, ""]
        stems += [*text.stems, ""]
        owners += named[-1:] * (len(text.stems) + 1)
    for start, stop, concept in store.phrases(spellings, stems, longest):
        owners[start].setdefault(concept, set()).update(filter(None, stems[start:stop]))
    return [
        [(x, y) for concept in a.keys() & b.keys() for x in a[concept] for y in b[concept]]
        for a, b in zip(named[::2], named[1::2], strict=True)
    ]
