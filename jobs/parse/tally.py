"""Counts pages, so that none is dropped in silence."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial

from ssa_core.store.manifest import Skipped

TITLES_NAMED = 10


@dataclass
class PageTally:
    """What became of each page."""

    pages: int = 0
    articles: int = 0
    disambiguations: int = 0  # among the articles
    redirects: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    named: defaultdict[str, list[str]] = field(default_factory=partial(defaultdict, list))

    def skip(self, reason: str, titles: list[str], pages: int = 1) -> None:
        """Counts skipped pages, and keeps the first few titles."""
        self.skipped[reason] += pages
        self.named[reason] = sorted({*self.named[reason], *titles} - {""})[:TITLES_NAMED]

    @classmethod
    def total(cls, parts: Iterable["PageTally"]) -> "PageTally":
        """The sum of all tasks' counts."""
        tally = cls()
        for part in parts:
            tally.pages += part.pages
            tally.articles += part.articles
            tally.disambiguations += part.disambiguations
            tally.redirects += part.redirects
            for reason, pages in part.skipped.items():
                tally.skip(reason, part.named[reason], pages)
        return tally

    def skipped_by_reason(self) -> dict[str, Skipped]:
        """As the manifest has them."""
        return {why: Skipped(n, self.named[why]) for why, n in sorted(self.skipped.items())}
