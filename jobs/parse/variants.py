"""Finds the forms that may be one word written in two ways. The next stage compares their uses."""

from collections import Counter

import numpy as np

from ssa_core.store.columns import fingerprints
from ssa_core.store.dbm import fingerprint
from ssa_core.text.capitals import Case, case_in_compound
from ssa_core.text.language import Language
from ssa_core.text.tokens import Tokenizer
from ssa_core.text.words import without_accents

from ..corpus.counts import Counts
from ..corpus.forms import BUCKETS, COMPOUND, FormPartition, Forms, Variant

LEAST_USES = 2
CLOSED_SHARE = 1 / 30  # If "longterm" is rarer than this beside "long-term", it is a slip.
LEAST_ACRONYM_USES = 5
LEAST_PRESUMED_LETTERS = 6  # Shorter halves may make a word by chance, as "go-to" does.


def with_variants(forms: Forms, language: Language) -> FormPartition:
    """Keeps the hyphenated forms that are words, and lists the variants among all forms."""
    _, firsts, rows = np.unique(forms.keys, return_index=True, return_inverse=True)
    totals = np.bincount(rows, forms.counts, len(firsts)).astype(np.int64)
    listed = forms.where(firsts)._replace(counts=totals).where(totals >= LEAST_USES)
    counts: Counter[tuple[int, str]] = Counter()  # by family and spelling, in any case
    columns = [column.tolist() for column in listed[1:7]]
    for spelling, _, _, _, family, count in zip(*columns, strict=True):
        if language.is_content(spelling):
            counts[family, spelling] += count
    lower = {*listed.spellings[(listed.cases == Case.NONE) & (listed.counts >= LEAST_ACRONYM_USES)]}
    capitalized = {*listed.spellings[listed.cases == Case.TITLE]}

    variants, words = set(), []
    for spelling, stem, case, key, family, count in zip(*columns, strict=True):
        if case == COMPOUND:
            first, _, second = spelling.partition("-")
            if counts[family, closed := first + second] >= CLOSED_SHARE * count:
                group, long = f"{first}-{stem}", len(closed) >= LEAST_PRESUMED_LETTERS
                variants.add(Variant(spelling, key, closed, _key(closed), group, long))
                words.append(key)
            elif (
                not language.is_content(first) and language.is_content(second) and second.isalpha()
            ):
                words.append(key)  # or else "in-law" would be "law"
        elif counts[family, spelling]:
            if (bare := without_accents(spelling)) != spelling and counts[family, bare]:
                name = spelling in capitalized and lower.isdisjoint((bare, spelling))
                variants.add(Variant(bare, _key(bare), spelling, _key(spelling), spelling, name))
            if (
                case == Case.UPPER
                and count >= LEAST_ACRONYM_USES
                and spelling[1:]
                and spelling in lower
            ):
                form = Case.UPPER.form(spelling)
                variants.add(Variant(form, key, spelling, _key(spelling), form))
    kept = (forms.cases != COMPOUND) | np.isin(forms.keys, np.array(words, np.uint64))
    return FormPartition(forms.where(kept), sorted(variants))


def halves_of(forms: Forms, tokenizer: Tokenizer) -> Counts:
    """The uses that hyphenated words take from the forms of their halves."""
    taken: Counter[int] = Counter()
    joined = forms.where(forms.cases == COMPOUND)
    for written, spelling, count in zip(
        joined.written, joined.spellings, joined.counts.tolist(), strict=True
    ):
        for own, half in zip(written.split("-", 1), spelling.split("-", 1), strict=True):
            shape = tokenizer.tokens(own)[0].shape
            taken[(_key(half) + case_in_compound(shape)) % 2**64] += count
    keys = sorted(taken)
    return Counts(np.array(keys, np.uint64), np.array([taken[key] for key in keys], np.int64))


def background_of(forms: Forms) -> Counts:
    """How often each bucket of stems occurs."""
    buckets = (fingerprints(forms.stems.tolist()) % BUCKETS).view(np.int64)
    counts = np.bincount(buckets, forms.counts).astype(np.int64)
    return Counts(np.flatnonzero(counts).view(np.uint64), counts[counts > 0])


def _key(spelling: str) -> int:
    return fingerprint(spelling.encode())
