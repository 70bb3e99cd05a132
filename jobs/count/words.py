"""Decides which forms are one word, and so share a row.

A Snowball stem gathers a word's inflections, but also other words: animal and anime. So each
stem's spellings are split by their lemmas. Before that, capitals that tell a name from an ordinary
word are set apart, and variants that are used alike are joined.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import chain

import numpy as np

from ssa_core.store.columns import fingerprints
from ssa_core.text.language import STEM_MARK, Language
from ssa_core.text.lemmas import lemmatizer
from ssa_core.text.words import is_number, without_accents

from ..corpus.arrays import Mask
from ..corpus.forms import COMPOUND, Forms, Variant
from .lemmas import split_by_lemma
from .names import acronyms, stop_word_names
from .spellings import Spelling, spellings_of

MISSPELLED = 20  # A spelling without accents that is so many times rarer is no word of its own.
ATTESTED = 1 << 62  # the standing of an alias for a form that the corpus has


@dataclass
class Words:
    """What one partition's forms come to."""

    vocabulary: list[tuple[str, str, int]] = field(default_factory=list)  # key, written, count
    aliases: dict[str, tuple[int, str]] = field(default_factory=dict)  # each key with its standing
    lexicon: dict[int, str] = field(default_factory=dict)  # by the keys of `Forms`
    stop_words: dict[str, int] = field(default_factory=dict)
    tokens: int = 0  # the uses of content words, however rare

    def claim(self, form: str, standing: int, key: str) -> None:
        """Lets a form lead to a key, unless a claim of higher standing has it."""
        self.aliases[form] = max((standing, key), self.aliases.get(form, (0, "")))


class Grouper:
    """Turns forms into words, a partition at a time."""

    def __init__(self, language: Language, min_count: int) -> None:
        self._language, self._min_count = language, min_count
        self._lemma = lemmatizer(language)

    def words(self, forms: Forms, used_alike: Mapping[Variant, bool]) -> Words:
        """`used_alike` says whether each variant is used as its other form is."""
        rare = self._too_rare(forms)
        spellings, found = spellings_of(forms.where(~rare)), Words(tokens=int(forms.counts @ rare))
        stopped = [s for s in spellings.values() if not self._language.is_content(s.text)]
        names = [n for s in stopped for n in stop_word_names(s, self._language, self._min_count)]
        names += acronyms(spellings, used_alike, self._min_count)
        self._join_variants(spellings, used_alike)

        classes: defaultdict[tuple[int, str], list[Spelling]] = defaultdict(list)
        for spelling in sorted(spellings.values(), key=lambda s: (-s.count, s.text)):
            if self._language.is_content(spelling.text):
                classes[spelling.family, self._stem(spelling)].append(spelling)
            else:
                found.stop_words[spelling.text] = spelling.count
                self._add(found, "", [spelling], has_row=False)
        for name in names:
            self._add(found, name.text, [name], name.count >= self._min_count)
        for (_, stem), members in classes.items():
            self._add_class(found, stem, members)
        found.tokens += sum(s.count for s in chain(names, *classes.values()))
        return found

    def _too_rare(self, forms: Forms) -> Mask:
        """Most forms. All of their stem are too few for a row, and can join no other word."""
        if self._lemma and not self._language.stemmed:
            return np.zeros(len(forms.keys), bool)
        spellings = forms.spellings.tolist()
        bare = {s: without_accents(s) for s in spellings if not s.isascii()}
        special = {*chain(*(pair for pair in bare.items() if pair[0] != pair[1]))}
        special.update(self._language.stop_words)
        kept = np.fromiter(map(special.__contains__, spellings), bool) | (forms.cases == COMPOUND)
        _, stems = np.unique(fingerprints(forms.stems.tolist()), return_inverse=True)
        return np.bincount(stems, forms.counts + kept * self._min_count)[stems] < self._min_count

    def _join_variants(
        self, spellings: dict[str, Spelling], used_alike: Mapping[Variant, bool]
    ) -> None:
        """The best attested go first, and a spelling is joined only once."""
        alike = {(v.form, v.other) for v, value in used_alike.items() if value}
        for joined, closed in sorted(alike):
            if joined.replace("-", "", 1) == closed and {joined, closed} <= spellings.keys():
                spellings[closed].absorb(spellings.pop(joined))
        accented = (s for s in spellings.values() if not s.text.isascii())
        for word in sorted(accented, key=lambda s: (-s.count, s.text)):
            bare = spellings.get(without_accents(word.text))
            if not bare or bare is word or bare.family != word.family:
                continue
            if not self._language.is_content(bare.text):
                continue
            slip = (
                bare.count < min(self._min_count, word.count)
                or bare.count * MISSPELLED < word.count
            )
            if slip or ((bare.text, word.text) in alike and not self._are_two_words(bare, word)):
                kept, lost = (word, bare) if word.count >= bare.count else (bare, word)
                kept.absorb(spellings.pop(lost.text))

    def _are_two_words(self, bare: Spelling, accented: Spelling) -> bool:
        if self._language.optional_accents or not self._lemma:
            return False
        return all(self._lemma(spelling.written()) for spelling in (bare, accented))

    def _stem(self, spelling: Spelling) -> str:
        """With no stemmer, lemmas alone gather the inflections."""
        if self._lemma and not self._language.stemmed:
            return self._lemma(spelling.written()) or spelling.text
        if spelling.cases[COMPOUND] == spelling.count:  # Its `stem` is that of its closed form.
            return self._language.snowball([spelling.text])[0]
        return spelling.stem

    def _add_class(self, found: Words, stem: str, members: list[Spelling]) -> None:
        if sum(member.count for member in members) < self._min_count:
            for member in members:
                self._add(found, member.text, [member], has_row=False, listed=False)
            return
        words = [members]
        if self._lemma and members[1:]:
            words = split_by_lemma(stem, members, self._language, self._lemma)
        if all(sum(member.count for member in word) < self._min_count for word in words):
            words = [members]  # The corpus has too little to tell them apart.
        keys = []
        for word in sorted(words, key=lambda word: -sum(member.count for member in word)):
            has_row = sum(member.count for member in word) >= self._min_count
            self._add(found, word[0].text, word, has_row)
            keys += [word[0].text] * has_row
        is_implied = keys == [stem] and self._language.snowball(keys) == keys
        if keys and self._language.stemmed and not (is_number(stem) or is_implied):
            found.claim(STEM_MARK + stem, sum(member.count for member in members), " ".join(keys))

    def _add(
        self, found: Words, key: str, members: list[Spelling], has_row: bool, listed: bool = True
    ) -> None:
        """A rare word is `listed` so that it is not taken for a form of its relatives."""
        count = sum(member.count for member in members)
        if has_row:
            commonest = max(members, key=lambda member: member.count)
            found.vocabulary.append((key, commonest.written(), count))
        for member in members:
            for form, form_key in member.forms.items():
                hyphenated = "-" in form[1:] and member.cases[COMPOUND]
                if form != key or hyphenated:
                    found.lexicon[form_key] = key
                stop_word = not key and form == member.text
                if hyphenated or (listed and not stop_word and (form != key or not has_row)):
                    found.claim(form, ATTESTED, key)
            if (has_row or not key) and (bare := without_accents(member.text)) != member.text:
                found.claim(bare, member.count, key)
