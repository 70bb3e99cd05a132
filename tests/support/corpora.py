"""Corpora for `ssa-annotate`, and its output."""

import json
import random

from ssa_core.io.files import read_lines
from tests.support.wikis import TOPICS

NAMED = "The telescope saw Mercury in orbit.", "Toxic mercury vapour.", "A comet in the Milky Way."


def documents(count, sentences=NAMED, words=30):
    """Every seventh has no id."""
    rng, topics = random.Random(0), [own.split() for own in TOPICS.values()]
    for number in range(count):
        text = f"{rng.choice(sentences)} {' '.join(rng.choices(rng.choice(topics), k=words))}."
        fields = {"title": rng.choice(sentences), "text": text, "year": 2000 + number % 5}
        yield fields | ({"id": number} if number % 7 else {})


def json_lines(rows):
    return "".join(f"{json.dumps(row)}\n" for row in rows).encode()


def rows_in(folder, pattern="part-*"):
    return [json.loads(line) for part in sorted(folder.glob(pattern)) for line in read_lines(part)]
