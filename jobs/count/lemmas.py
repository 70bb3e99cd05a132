"""Splits a stem's spellings by their dictionary forms, from simplemma's lists."""

from collections import defaultdict
from collections.abc import Mapping

from ssa_core.text.capitals import Case
from ssa_core.text.language import Language
from ssa_core.text.lemmas import Lemmatizer

from .spellings import Spelling

ARCHAIC = 50  # So many times rarer than the same without its last letter, a word is no lemma.
# What looks inflected is a noun if it has so many times its root's uses, and this share of plurals.
NOUN_USES, PLURAL_SHARE = 3, 0.02


def split_by_lemma(
    stem: str, members: list[Spelling], language: Language, lemma_of: Lemmatizer
) -> list[list[Spelling]]:
    """A stem's spellings by lemma. The first of each word is the one that gives its key."""
    by_text = {member.text: member for member in members}
    if not language.stemmed:
        return [sorted(members, key=lambda member: member.text != stem)]
    words: defaultdict[str, list[Spelling]] = defaultdict(list)
    unsure, likely = [], _likely_lemmas(members, language)
    for member in members:
        lemma = lemma_of(member.written())
        if (
            not lemma
            or language.snowball([lemma]) != [stem]
            or _may_be_inflected(member, lemma, by_text, language)
            or (language.inflections and lemma not in likely)
        ):
            unsure.append(member)
        else:
            words[member.text if _is_other_name(member, by_text.get(lemma)) else lemma].append(
                member
            )
    for member in sorted(unsure, key=lambda member: len(member.text)):
        candidates = [word for word in words if word in likely or not language.inflections]
        lemma = language.inflected(member.text, candidates)
        own = not lemma or _is_other_name(member, by_text.get(lemma))
        words[member.text if own or not lemma else lemma].append(member)
    return [sorted(word, key=lambda m: m.text != lemma) for lemma, word in words.items()]


def _likely_lemmas(members: list[Spelling], language: Language) -> set[str]:
    """All but those like "thinke", which the dictionary has, and "think" far outnumbers."""
    counts, endings = {m.text: m.count for m in members}, tuple(language.inflections)
    return {
        t for t, n in counts.items() if n * ARCHAIC > counts.get(t[:-1], 0) or t.endswith(endings)
    }


def _may_be_inflected(
    member: Spelling, lemma: str, kin: Mapping[str, Spelling], language: Language
) -> bool:
    """A dictionary lists "hunting" as a noun of its own, but it is a form of "hunt" too.

    Not so "morning", which has a plural and far outnumbers all forms of "morn".
    """
    endings = tuple(ending for ending in language.inflections if len(ending) > 1)
    if not (member.text.endswith(endings) and lemma.endswith(endings)):
        return False
    own = [other.count for text, other in kin.items() if text.startswith(lemma)]
    others = sum(other.count for other in kin.values()) - sum(own)
    return not (
        sum(own) >= NOUN_USES * others and (1 - PLURAL_SHARE) * sum(own) > max(own, default=0)
    )


def _is_other_name(member: Spelling, base: Spelling | None) -> bool:
    """Mars is no form of mar, nor jeans of Jean, though Americans is one of American."""
    if base is None or base is member:
        return False
    pairs = (member, base), (base, member)
    return any(a.is_name() and 2 * b.cases[Case.NONE] > b.count >= 5 for a, b in pairs)
