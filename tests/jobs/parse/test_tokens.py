import itertools
from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from jobs.corpus.arrays import fingerprints
from jobs.parse.tokens import Tokenizer
from ssa_core.text.language import Language
from ssa_core.text.words import split_words

ENGLISH = Language.named("en")
letters = st.characters(codec="utf-8", min_codepoint=5)
texts = st.text(letters, max_size=20) | st.text("ab É—", max_size=60)


@given(st.lists(st.lists(texts, max_size=4), max_size=3))
def test_the_build_sees_the_words_that_scoring_sees(blocks):
    tokenizer, seen = Tokenizer(ENGLISH), Counter()
    for articles in blocks:
        words = [word for text in articles for word in [*split_words(text), ""]]
        block = tokenizer.read(articles)
        assert (block.spellings[block.tokens] == fingerprints(words)).all()
        assert (block.stems[block.tokens] == fingerprints(ENGLISH.stems(words))).all()
        seen.update(filter(None, words))
    assert {word: n for (_, word), n in tokenizer.words().totals().items()} == seen


def test_long_words_that_differ_in_one_or_two_letters_stay_apart():
    words = [
        f"{'x' * before}{a}{'x' * 7}{b}{'x' * after}"
        for a, b in itertools.product("abcdefghijklmnopqrstuvw0123456789", repeat=2)
        for before, after in itertools.product((0, 7, 15, 23, 40), (0, 9))
    ]
    block = Tokenizer(ENGLISH).read([" ".join(words)])
    assert (block.spellings[block.tokens[:-1]] == fingerprints(words)).all()
