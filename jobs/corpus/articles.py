"""A block of articles: the only form in which later stages see the corpus."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ssa_core.store.dbm import fingerprint

from .arrays import Ints, Keys, Mask

_NO_STEM = fingerprint(b"")


@dataclass(frozen=True)
class Articles:
    """Articles end to end. Words and titles are fingerprints; the inventory has their letters."""

    titles: Keys
    spellings: Keys
    stems: Keys  # of each spelling; a stop word's is ""
    tokens: Ints  # places in `spellings`. Place 0, whose spelling is "", follows each article.
    link_starts: Ints  # Link i covers tokens[link_starts[i]:link_stops[i]].
    link_stops: Ints
    link_targets: Keys

    @property
    def content(self) -> Mask:
        """Whether each spelling is a content word."""
        content: Mask = self.stems != _NO_STEM
        return content

    def owners(self) -> Ints:
        """For each token, the place of its article in `titles`."""
        ends = self.tokens == 0
        owners: Ints = np.cumsum(ends, dtype=np.int32) - ends
        return owners


class PageIds(NamedTuple):
    """Wikipedia's table of language links names articles by these numbers."""

    ids: Ints  # 0 where the dump gives none
    titles: Keys
