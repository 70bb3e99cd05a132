"""Reads a block of articles back as text."""

from types import SimpleNamespace

from jobs.dumps.pages import read_site
from ssa_core.store.columns import fingerprints
from tests.support import dumps

SITE = read_site(dumps.header().encode())


def spelled(collector):
    """The collector's block, with the letters that its inventory has for each fingerprint."""
    block, inventory = collector.take(), collector.inventory()
    texts = ["", *inventory.words.spellings, *inventory.articles, *inventory.targets]
    letters = dict(zip(fingerprints(texts), texts, strict=True))
    words = [letters[key] for key in block.spellings[block.tokens]]
    links = zip(block.link_starts, block.link_stops, block.link_targets, strict=True)
    named = [link for link in links if link[2] in letters]  # as the table of titles decides
    return SimpleNamespace(
        titles=[letters[key] for key in block.titles],
        tokens=words,
        links=[f"{' '.join(words[a:b])} > {letters[title]}" for a, b, title in named],
        redirects=inventory.redirects,
        tally=collector.tally,
    )
