"""Shuffles a mapper's pieces of many partitions as a few records.

Partitions grow in number with the corpus, and so do the times that mappers empty their buffers. A
record for each piece would grow with its square. So the pieces go in at most `BUNDLES` records, and
a reducer sorts those of its bundles out again, on its own disk.
"""

import tempfile
from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby
from operator import itemgetter

from .records import Key, Records, compressed, decompressed

BUNDLES = 256  # It is also the most reducers that can have work.
_IN_MEMORY = 32 << 20  # bytes


class Bundle(list[tuple[int, bytes]]):
    """Pieces, each with its partition's number."""


def keyed(kind: str, pieces: Iterable[tuple[int, object]]) -> Records:
    """Numbered values, which a reducer gets under keys of one kind and those numbers."""
    bundles = defaultdict[int, Bundle](Bundle)
    for number, value in pieces:
        bundles[number % BUNDLES].append((number, compressed(value)))
    while bundles:
        number, bundle = bundles.popitem()
        yield Key(kind, number), bundle


def unbundled(records: Records) -> Records:
    """A reducer's input, with the pieces of each partition together."""
    for key, group in groupby(records, itemgetter(0)):
        with tempfile.SpooledTemporaryFile(_IN_MEMORY, dir=".") as spool:  # The task's own folder.
            places = []
            for _, value in group:
                if isinstance(value, Bundle):
                    places += [
                        (number, spool.tell(), spool.write(piece)) for number, piece in value
                    ]
                else:
                    yield key, value
            for number, start, size in sorted(places):
                spool.seek(start)
                yield Key(key.kind, number), decompressed(spool.read(size))
