"""Finds the words of languages that write no spaces. Each is an extra, named by its language."""

import threading
from collections.abc import Callable
from importlib.util import find_spec
from typing import NamedTuple

from ssa_core.errors import needs

_LONGEST_RUN = 1000  # A segmenter's lattice grows with its input.
_loaded = threading.local()  # MeCab's tagger has state.

Cut = Callable[[str], list[str]]


def _japanese() -> Cut:
    import fugashi
    import unidic_lite

    folder = unidic_lite.DICDIR  # Named, since another installed dictionary would cut otherwise.
    tagger = fugashi.GenericTagger(f'-r "{folder}/mecabrc" -d "{folder}"')
    return lambda run: [word.surface for word in tagger(run)]


def _chinese() -> Cut:
    import rjieba

    cut: Cut = rjieba.cut
    return cut


class Segmenter(NamedTuple):
    """The libraries that a language needs, and what loads them."""

    modules: tuple[str, ...]
    load: Callable[[], Cut]

    def installed(self) -> bool:
        """Whether all its libraries can be imported."""
        return all(map(find_spec, self.modules))


SEGMENTERS = {
    "ja": Segmenter(("fugashi", "unidic_lite"), _japanese),
    "zh": Segmenter(("rjieba",), _chinese),
}


def segment(name: str, run: str) -> list[str]:
    """The words of a run of letters, by a language's segmenter."""
    if run.isascii():
        return [run]
    cuts = vars(_loaded)
    if name not in cuts:
        with needs(name, "this model"):
            cuts[name] = SEGMENTERS[name].load()
    starts = range(0, len(run), _LONGEST_RUN)
    return [word for start in starts for word in cuts[name](run[start : start + _LONGEST_RUN])]
