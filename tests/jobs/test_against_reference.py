"""The jobs must agree with the plain implementation of the thesis."""

import itertools

import pytest

from tests.support import dumps
from tests.support.reference import Reference
from tests.support.reference import stem as stem_of
from tests.support.running import built

OTHER_SETTINGS = {"window": 3, "min_word_count": 2, "keyphraseness": 0.1, "monosemy": 0.4}
TEXTS = [
    "tiger",
    "lions",
    "engine",
    "century",
    "The tiger and the lion were hunting a fish",
    "A driver sang songs, songs of the highway",
    "A monk drove the large truck of zzyzx",
    "zzyzx prayer",
]


@pytest.fixture(scope="module", params=[{}, OTHER_SETTINGS], ids=["defaults", "other settings"])
def both(request, pages, model, tmp_path_factory):
    if request.param:
        flags = [f"--{name.replace('_', '-')}={value}" for name, value in request.param.items()]
        model = built(dumps.write(tmp_path_factory.mktemp("d") / "d.xml", dumps.xml(pages)), *flags)
    return model, Reference(pages, **request.param)


def test_counts_of_table_4_3(both):
    model, reference = both
    counts = model.manifest.counts
    assert (counts.articles, counts.redirects) == (len(reference.articles), 5)
    assert (counts.tokens, counts.words) == (reference.tokens, len(reference.vocabulary))
    assert reference.by_step == {
        "manual": counts.manual_links,
        "discourse": counts.one_sense_per_discourse_links,
        "keyphrase": counts.most_frequent_sense_links,
    }
    assert min(reference.by_step.values()) > 20


@pytest.mark.filterwarnings("ignore:.* has no profile")
@pytest.mark.parametrize("measure", ["ssa-n", "ssa-p", "esa"])
def test_every_profile(both, measure):
    model, reference = both
    words = {stem_of(word.stem): word for word in model.store.vocabulary()}
    assert words.keys() == reference.vocabulary
    for stem, word in words.items():
        assert word.frequency == reference.frequency[stem]
        assert word.articles == len(reference.in_article[stem])
        profile = dict(model.profile(word.spelling, None, measure))
        assert profile == pytest.approx(reference.profile(stem, measure), abs=2e-4)  # 16 bits


@pytest.mark.parametrize("measure", ["ssa-n", "ssa-p", "esa"])
def test_scores_of_words_and_texts(both, measure):
    model, reference = both
    pairs = list(itertools.combinations(TEXTS, 2))
    expected = [reference.score(a, b, measure) for a, b in pairs]
    assert model.score_many(pairs, measure) == pytest.approx(expected, abs=1e-5)
