"""Two texts: a weighted mean of pairings, whole texts and wording, by the texts' lengths."""

from ssa_core.measures.ssa.pair import TextPair
from ssa_core.measures.ssa.pairings import pairings_score
from ssa_core.measures.ssa.settings import TextSettings
from ssa_core.measures.ssa.whole import whole_cosine
from ssa_core.measures.ssa.wording import conflicts, wording_score

TEXT_PARTS = ("pairings", "concepts", "topic", "names", "wording")


def text_parts(pair: TextPair, settings: TextSettings) -> tuple[float, ...]:
    """What each of `TEXT_PARTS` adds to the score."""
    (a, b), content_words = pair.texts, min(map(len, pair.words))
    if not content_words:
        return 0, 0, 0, 0, wording_score(a, b)
    low, high = settings.whole_words
    whole = min(1, max(settings.least_whole, (content_words - low) / (high - low)))
    all_words = min(len(set(a.spellings)), len(set(b.spellings)))
    wording = (1 - whole) * min(settings.wording, (all_words / settings.wording_words) ** 2)
    wording *= a.language == b.language
    pairings = 1 - whole - wording
    kept = (1 - settings.conflict) ** conflicts(a, b, pair.store)
    concepts, topic, names = whole_cosine(pair, settings)
    return (
        pairings and kept * pairings * pairings_score(pair, settings),
        whole * concepts,
        whole * topic,
        whole * names,
        kept * wording * wording_score(a, b),
    )
