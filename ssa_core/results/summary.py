"""An explanation in one sentence."""

from collections import defaultdict
from collections.abc import Sequence

from ssa_core.results.parts import Pairing, Part
from ssa_core.text.words import without_qualifier

RELATED = 0.27  # A lower score is that of an unrelated pair. One random pair in ten is above 0.2.

_LEVELS = (
    (0.75, "are very closely related"),
    (0.5, "are closely related"),
    (0.35, "are related"),
    (RELATED, "are loosely related"),
)
_MOST_NAMED = 2  # of each kind of evidence


def summary_of(
    score: float,
    parts: Sequence[Part],
    pairings: Sequence[Pairing],
    shared: Sequence[str],
    own: Sequence[str],
) -> str:
    """`own` are the two sides and their senses. To name one of those would be no reason."""
    if score < RELATED:
        return "The model finds no clear link between them."
    if score == 1:
        return "The model reads them as the same words or names."
    level = next(words for least, words in _LEVELS if score >= least)
    reasons = (
        [f"both mention {_listed([*map(_quoted, shared[: _MOST_NAMED + 1])])}"] if shared else []
    )
    used = {*shared}
    for a, b, _ in pairings:
        if used.isdisjoint((a, b)) and len(reasons) < _MOST_NAMED:
            reasons.append(f"{_quoted(a)} goes with {_quoted(b)}")
            used |= {a, b}
    return f"They {level}: {', and '.join(reasons) or _by_context(parts, own).removesuffix('.')}."


def _by_context(parts: Sequence[Part], own: Sequence[str]) -> str:
    evidence = defaultdict(list, {part.name: [name for name, _ in part.evidence] for part in parts})
    sides = [side.strip("[].?! ").casefold() for side in own]
    titles = dict.fromkeys([*evidence["concepts"], *evidence["senses"]])
    others: list[str] = []
    for title in titles:
        if not any(_is_form(title.casefold(), known.casefold()) for known in (*sides, *others)):
            others.append(title)
    if others:
        return f"both are discussed along with {_listed(others[:_MOST_NAMED])}"
    if (words := evidence["topic"][: _MOST_NAMED + 1])[1:]:
        return f"both occur in the same contexts as {_listed([*map(_quoted, words)])}"
    largest = max(parts, key=lambda part: part.score).name
    return {
        "usage": "they are used in similar ways",
        "senses": "one is mentioned near the other",
    }.get(largest, "they occur in similar contexts")


def _is_form(title: str, side: str) -> bool:
    """Whether they differ at most in a qualifier, a short ending, or first names."""
    short, long = sorted([without_qualifier(title), side], key=len)
    return (long.startswith(short) and len(long) <= len(short) + 2) or title.endswith(f" {side}")


def standing_of(percentile: float) -> str:
    """Where a score stands among those of random pairs."""
    if percentile < 50:
        return "Most random pairs of this length score higher."
    share = "99.9" if percentile >= 99.9 else f"{int(percentile)}"
    return f"It is above {share}% of the scores of random pairs of this length."


def _quoted(words: str) -> str:
    return (
        words[2:-2].partition("|")[0] if words.startswith("[[") else f'"{" ".join(words.split())}"'
    )


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
