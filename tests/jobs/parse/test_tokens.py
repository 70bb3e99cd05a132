import itertools
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jobs.corpus.forms import COMPOUND
from jobs.parse.tokens import BlockTokenizer
from ssa_core.store.columns import fingerprints
from ssa_core.text.language import Language

ENGLISH = Language.named("en")
letters = st.characters(codec="utf-8", min_codepoint=5)
parts = [*"ab É—-.,'’10&+#(\n\t²I", "US", "The", "n't", "l'", " 000"]
texts = st.text(letters, max_size=20) | st.lists(st.sampled_from(parts), max_size=40).map("".join)


@pytest.mark.parametrize("code", ["en", "fr", "tr"])
@given(st.lists(st.lists(texts, max_size=4), max_size=3))
def test_the_build_sees_the_words_that_the_plain_tokenizer_sees(code, blocks):
    language = Language.named(code)
    tokenizer, seen = BlockTokenizer(language), Counter()
    for articles in blocks:
        words = [word for text in articles for word in [*language.split(text), ""]]
        block = tokenizer.read(articles)
        assert (block.spellings[block.tokens] == fingerprints(words)).all()
        assert (block.stems[block.tokens] == fingerprints(language.stems(words))).all()
        seen.update(filter(None, words))
    forms = tokenizer.forms()
    forms = forms.where(forms.cases != COMPOUND)
    assert Counter(forms.spellings.repeat(forms.counts).tolist()) == seen


def test_long_words_that_differ_in_one_or_two_letters_stay_apart():
    words = [
        f"{'x' * before}{a}{'x' * 7}{b}{'x' * after}"
        for a, b in itertools.product("abcdefghijklmnopqrstuvw0123456789", repeat=2)
        for before, after in itertools.product((0, 7, 15, 23, 40), (0, 9))
    ]
    block = BlockTokenizer(ENGLISH).read([" ".join(words)])
    assert (block.spellings[block.tokens[:-1]] == fingerprints(words)).all()
