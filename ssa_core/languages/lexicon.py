"""A bilingual word list: two columns, with a row for each translation of a word."""

from collections.abc import Iterable
from pathlib import Path

from ssa_core.errors import FileError
from ssa_core.io.columns import PAIR
from ssa_core.io.sheets import Layout, Sheet
from ssa_core.model import Model
from ssa_core.store.values import Word
from ssa_core.text.codes import standard_code

Entry = tuple[str, str]

_SAMPLED_ENTRIES = 3000
_CLEARLY_MORE = 1.2


def read_lexicon(
    path: Path,
    first: Model,
    second: Model,
    layout: Layout = Layout(),
    remedy: str = "Pass --columns 2,1",
) -> list[Entry]:
    """Refuses a file whose columns suit the two models better the other way round.

    A first row of the two languages' codes is a header, and settles the order.
    """
    sheet = Sheet(path, PAIR, layout)
    entries = [*map(sheet.pair, sheet)]
    a, b = first.languages[0], second.languages[0]
    heading = [standard_code(cell) for entry in entries[:1] for cell in entry]
    codes = [*map(standard_code, (a, b))]
    if layout.header is not False and heading in (codes, codes[::-1]):
        return entries[1:] if heading == codes else [(y, x) for x, y in entries[1:]]
    sample = entries[:: len(entries) // _SAMPLED_ENTRIES + 1]
    straight, swapped = (
        len(known_pairs(sample, *order)) for order in ((first, second), (second, first))
    )
    if swapped > _CLEARLY_MORE * straight:
        raise FileError(
            f"{sheet.name} seems to have its columns swapped, with {b!r} before {a!r}: of "
            f"{len(sample):,} entries the models know {straight:,}, and {swapped:,} the other way "
            f"round. {remedy}"
        )
    return entries


def known_pairs(entries: Iterable[Entry], first: Model, second: Model) -> list[tuple[Word, Word]]:
    """The entries that are one known word on each side."""
    return [(a, b) for a, b in known_words(entries, first, second) if a and b]


def known_words(
    entries: Iterable[Entry], first: Model, second: Model
) -> list[tuple[Word | None, Word | None]]:
    """Each side of each entry, if it is one known word. A text that comes again is read once."""
    listed = [*entries]
    ours = _single_known(first, {a for a, _ in listed})
    theirs = _single_known(second, {b for _, b in listed})
    return [(ours.get(a), theirs.get(b)) for a, b in listed]


def _single_known(model: Model, texts: set[str]) -> dict[str, Word]:
    read = zip(texts, model.words_of_each(texts), strict=True)
    return {text: words[0] for text, words in read if len(words) == 1 and words[0].frequency}
