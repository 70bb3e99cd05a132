"""Finds a vocabulary's labels and synonyms in texts, in any inflection."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.analysis.matching import runs_of
from ssa_core.analysis.tokens import Flags, Gap, Hashes, Ints, Tokens
from ssa_core.analysis.words import STOP_WORD
from ssa_core.io.vocabularies import Term
from ssa_core.store.arrays import ranges
from ssa_core.store.columns import fingerprints, places_in
from ssa_core.store.rows import joined, taken
from ssa_core.text.capitals import Shape
from ssa_core.text.phrases import MULTIPLIER
from ssa_core.text.words import without_qualifier

LONGEST_ACRONYM = 5  # A longer name in capitals is read as if it had none.

_PHRASE = re.compile(r"\w{5} \w{5}")


class Irregular(NamedTuple):
    """The keys of words that a model keeps apart from their lemmas: children, and child."""

    forms: Hashes  # rising
    lemmas: Hashes

    def keys_of(self, tokens: Tokens) -> Hashes:
        """For each word, a hash that its inflections share, also if the model lacks it."""
        types, keys = tokens.types, tokens.types.lemmas.copy()
        (unseen,) = (types.ids >= tokens.vocabulary.first_unseen).nonzero()
        unseen = unseen[types.kinds[unseen] != STOP_WORD]
        keys[unseen] = fingerprints([tokens.vocabulary[n].stem for n in types.ids[unseen].tolist()])
        places = places_in(self.forms, keys)
        keys[places >= 0] = self.lemmas[places[places >= 0]]
        is_acronym = tokens.marked & (tokens.shapes >= Shape.ACRONYM.value)  # AIDS is no plural.
        return np.where(is_acronym, tokens.hashes, keys[tokens.type_ids])


class NameRows(NamedTuple):
    """Two rows for each label and synonym: as it is spelled, and by its words' keys."""

    hashes: Hashes  # rising
    is_spelled: Flags
    terms: Ints
    is_label: Flags
    is_lower: Flags  # whether it is one word with no capital
    needs_capitals: Flags  # as an acronym does
    gaps: NDArray[np.uint8]  # the widest `Gap` that it may hold


class Found(NamedTuple):
    """Runs of `Tokens` that are names. They overlap, and one may be found several times."""

    starts: Ints
    stops: Ints
    terms: Ints
    is_label: Flags
    is_exact: Flags  # in the name's own inflection
    is_lower: Flags


class TermNames(NamedTuple):
    """Those of a whole vocabulary."""

    rows: NameRows
    beginnings: Hashes  # of all names, rising
    irregular: Irregular

    @classmethod
    def of(cls, tokens: Tokens, name_ends: Ints, irregular: Irregular) -> "TermNames":
        """From the words of `names_in`. A name with no letter or digit is left out."""
        owners = np.arange(len(name_ends) - 1).repeat(np.diff(name_ends))
        (named,) = np.diff(tokens.text_ends).nonzero()
        starts, sizes = tokens.text_ends[named], np.diff(tokens.text_ends)[named]

        hashes = np.array([tokens.hashes, irregular.keys_of(tokens)])
        for length in range(1, sizes.max(initial=0)):  # A word's becomes that of its name so far.
            words = starts[sizes > length] + length
            hashes[:, words] += hashes[:, words - 1] * np.uint64(MULTIPLIER)
        gaps = np.maximum(tokens.gaps, Gap.HYPHEN.value)
        gaps[starts] = Gap.HYPHEN
        columns = (
            owners[named],
            (np.diff(owners, prepend=-1) > 0)[named],
            (sizes == 1) & ~tokens.capitals[starts],
            (sizes == 1) & (tokens.shapes[starts] >= Shape.LETTER.value),
            np.maximum.reduceat(gaps, starts),
        )
        is_spelled = np.repeat([True, False], len(named))
        both = (np.tile(column, 2) for column in columns)
        rows = NameRows._make([hashes[:, starts + sizes - 1].ravel(), is_spelled, *both])
        return cls(taken(rows, rows.hashes.argsort(kind="stable")), np.unique(hashes), irregular)

    def find(self, tokens: Tokens) -> Found:
        """All runs that are names."""
        keys = self.irregular.keys_of(tokens)
        return joined([self._found(tokens, tokens.hashes, True), self._found(tokens, keys, False)])

    def _found(self, tokens: Tokens, words: Hashes, is_spelled: bool) -> Found:
        def begins(hashes: Hashes) -> tuple[Flags, Flags]:
            found = places_in(self.beginnings, hashes) >= 0
            return found, found

        is_inner = np.diff(tokens.texts, prepend=-1) == 0
        runs = [*runs_of(words, np.arange(len(words)), begins, is_inner)]
        lengths = np.repeat([run.length for run in runs], [run.values.sum() for run in runs])
        starts = np.concatenate([run.starts[run.values] for run in runs])
        hashes = np.concatenate([run.hashes[run.values] for run in runs])
        firsts = self.rows.hashes.searchsorted(hashes)
        counts = self.rows.hashes.searchsorted(hashes, "right") - firsts
        names = taken(self.rows, ranges(firsts, counts))
        starts, stops = starts.repeat(counts), (starts + lengths).repeat(counts)

        is_kept = names.is_spelled == is_spelled
        for inner in range(1, len(runs)):
            (long,) = (starts + inner < stops).nonzero()
            is_kept[long] &= tokens.gaps[starts[long] + inner] <= names.gaps[long]
        # IT in a shout, and A at a sentence's start, are the stop words.
        has_capitals = (tokens.shapes[starts] >= Shape.LETTER.value) & (
            tokens.marked[starts] | (tokens.kinds[starts] != STOP_WORD)
        )
        is_kept &= has_capitals | ~names.needs_capitals
        found = Found(starts, stops, names.terms, names.is_label, names.is_spelled, names.is_lower)
        return taken(found, is_kept.nonzero()[0])


def names_in(terms: Sequence[Term]) -> list[str]:
    """Each label, and then its synonyms. A thesaurus all in capitals has no acronyms."""
    names = [without_qualifier(name) for term in terms for name in (term.label, *term.synonyms)]
    is_shout = all(name == name.upper() for name in names) and any(map(_PHRASE.search, names))
    shortest = 0 if is_shout else LONGEST_ACRONYM
    return [name.lower() if name.isupper() and len(name) > shortest else name for name in names]
