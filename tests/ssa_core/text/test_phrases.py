from hypothesis import given
from hypothesis import strategies as st

from ssa_core.text.phrases import phrase_hash, phrase_key, phrase_keys


@given(st.lists(st.sampled_from(["of", "the", "río", "king", "7"])), st.integers(0, 5))
def test_the_keys_of_a_text_are_those_of_its_phrases_one_by_one(words, longest):
    stems = ["" if word in ("of", "the") else word for word in words]
    expected = [
        (start, stop, phrase_key(phrase_hash(words[start:stop])))
        for start in range(len(words))
        for stop in range(start + 1, min(start + longest, len(words)) + 1)
        if stems[start] and stems[stop - 1]
    ]
    assert [*zip(*phrase_keys(words, stems, longest), strict=True)] == expected
