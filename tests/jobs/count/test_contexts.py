from collections import Counter

import numpy as np
import pytest

from jobs.corpus.counts import Counts, KeyCounter
from jobs.corpus.keys import Cells, Channel
from jobs.corpus.partitions import WordPartitions
from jobs.corpus.titles import follow_redirects
from jobs.corpus.vocabulary import ContextWords, Vocabulary
from jobs.count.contexts import ContextKeys
from jobs.count.words import Grouper
from jobs.dumps.pages import read_site
from jobs.parse.collector import ArticleCollector
from ssa_core.store.columns import fingerprints
from ssa_core.text.language import Language
from tests.support import dumps


@pytest.mark.parametrize("other_words", [0, 150_000], ids=["few words", "keys over 32 bits"])
@pytest.mark.slow
def test_topic_and_usage_contexts(other_words):
    language = Language("xx", stemmed=False, stop_words=["the"])
    collector = ArticleCollector(language, False)
    others = " ".join(f"w{n} w{n}" for n in range(other_words))
    for text in ("x b c b the rare c x", others, "x the b c c c b b"):
        collector.add(dumps.page("A", text).encode().strip(), read_site(dumps.header().encode()))
    block, inventory = collector.take(), collector.inventory()
    words = Grouper(language, 2).words(inventory.words, {})
    vocabulary, titles = Vocabulary.of(words.vocabulary), follow_redirects(inventory.titles()[0])
    (x,) = vocabulary.numbers(fingerprints(["x"]))
    assert x >> 17 == bool(other_words)
    common = ContextWords.of(vocabulary, words.stop_words)
    counter = KeyCounter(WordPartitions.of(vocabulary, 3, len(titles.keys)).bounds)
    parts = [
        *counter.add(
            ContextKeys(block, vocabulary, titles, inventory.boilerplate()).word_keys(common)
        ),
        *counter.flush(),
    ]
    counts = Counts.total(part for _, part in parts)
    names = [vocabulary.lines(word, word + 1)[0][0] for word in common.words]

    def row(channel, columns):
        cells = Cells.of(counts, channel)
        mine = cells.words == x
        return Counter(
            dict(zip(np.array(columns)[cells.columns[mine]], cells.counts[mine], strict=True))
        )

    # Five content words each way, with the rare word taking up a place, and never across articles.
    assert row(Channel.TOPIC, names) == Counter("bcbc" + "bcbc" + "bcccb")
    sides = [form.format(name) for name in ["the", *names] for form in ("{} _", "_ {}")]
    assert row(Channel.USAGE, sides) == Counter(["_ b", "_ c", "c _", "_ the", "_ b"])
