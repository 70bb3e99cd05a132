"""Decides which forms are one word, and so share a row.

A Snowball stem gathers a word's inflections, but also other words: animal and anime. So each
stem's spellings are split by their lemmas. Before that, capitals that tell a name from an ordinary
word are set apart, and variants that are used alike are joined.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain

import numpy as np

from ssa_core.store.dbm import fingerprint
from ssa_core.text.capitals import MARK, Case
from ssa_core.text.language import STEM_MARK, Language
from ssa_core.text.words import is_number, without_accents

from ..corpus.arrays import Mask, fingerprints
from ..corpus.forms import COMPOUND, Forms, Variant
from .lemmas import lemmatizer

# The least share of a stop word's uses that makes a name of it, as US is, and as Who is.
NAME_SHARES = {Case.UPPER: 1 / 2000, Case.TITLE: 1 / 300}
MOSTLY = 3  # times as many clear uses, and even a capital that opens a sentence means the name
ACRONYM_SHARE, COMMON_ACRONYM_USES, COMMON_ACRONYM_SHARE = 0.05, 100, 0.005
PLURAL_SHARE = 0.02
ARCHAIC = 100
MISSPELLED = 20  # A spelling without accents that is so many times rarer is no word of its own.
ATTESTED = 1 << 62  # the standing of an alias for a form that the corpus has


@dataclass
class Spelling:
    """The uses of one folded spelling, or of a name."""

    text: str
    stem: str
    family: int  # Nothing is joined across families, which may lie in other partitions.
    count: int = 0
    cases: list[int] = field(default_factory=lambda: [0] * (COMPOUND + 1))
    ways: list[tuple[str, int, int]] = field(default_factory=list)  # written, case and count
    forms: dict[str, int] = field(default_factory=dict)  # that lead to it, each with its key

    def absorb(self, other: "Spelling") -> None:
        """Takes over another's uses."""
        self.cases = [a + b for a, b in zip(self.cases, other.cases, strict=True)]
        self.count += other.count
        self.ways += other.ways
        self.forms |= other.forms

    def detach(self, key: str, cases: Collection[int]) -> "Spelling":
        """Gives up the uses in some cases, as a word of their own."""
        name = Spelling(key, key, self.family, ways=[way for way in self.ways if way[1] in cases])
        self.ways = [way for way in self.ways if way[1] not in cases]
        for case in cases:
            name.cases[case], self.cases[case] = self.cases[case], 0
            name.forms[Case(case).form(self.text)] = (
                fingerprint(self.text.encode()) + case
            ) % 2**64
        name.count, self.count = sum(name.cases), sum(self.cases)
        return name

    def written(self) -> str:
        """As it is most often written where capitals are a choice. Lower case counts triple."""
        if len(self.ways) == 1:
            return self.ways[0][0]
        votes: Counter[str] = Counter()
        for written, case, count in self.ways:
            weight = 1 if case == Case.UNCLEAR else 3000 if written.islower() else 1000
            votes[written] += weight * count
        return min(votes, key=lambda written: (-votes[written], written))

    def is_name(self) -> bool:
        """Whether it is hardly ever written in lower case."""
        return self.cases[Case.TITLE] + self.cases[Case.UPPER] >= 5 + 30 * self.cases[Case.NONE]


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
        spellings, found = _spellings(forms.where(~rare)), Words(tokens=int(forms.counts @ rare))
        stopped = [s for s in spellings.values() if not self._language.is_content(s.text)]
        names = [name for spelling in stopped for name in self._names(spelling)]
        names += self._acronyms(spellings, used_alike)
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

    def _names(self, stop_word: Spelling) -> Iterator[Spelling]:
        """The names that are spelled as a stop word is."""
        text, cases = stop_word.text, stop_word.cases
        if text in self._language.negations:  # Capitals only stress it.
            return
        upper, title = (
            cases[case] >= max(self._min_count, share * stop_word.count)
            for case, share in NAME_SHARES.items()
        )
        if upper:
            yield stop_word.detach(text.upper(), [Case.UPPER])
        # Some sentences start where no punctuation shows it, so common openers need more.
        title = title and MOSTLY * cases[Case.TITLE] >= cases[Case.UNCLEAR]
        if title and len(text) > 1:
            taken = [Case.TITLE, *[Case.UPPER] * (not upper)]
            taken += [Case.UNCLEAR] * (cases[Case.TITLE] >= MOSTLY * cases[Case.UNCLEAR])
            yield stop_word.detach(text.capitalize(), taken)

    def _acronyms(
        self, spellings: Mapping[str, Spelling], used_alike: Mapping[Variant, bool]
    ) -> Iterator[Spelling]:
        """Those that are used otherwise than their letters in lower case, where neither is rare.

        If nearly all uses are in capitals, "pdf" is just a hasty "PDF".
        """
        for variant, alike in used_alike.items():
            word = spellings.get(variant.other)
            if word and variant.form.startswith(MARK) and not alike:
                uses = word.cases[Case.UPPER]
                share = COMMON_ACRONYM_SHARE if uses >= COMMON_ACRONYM_USES else ACRONYM_SHARE
                least, most = max(self._min_count, share * word.count), MOSTLY * (word.count - uses)
                inflected = word.stem != word.text  # as "aids" is, and so no slip for "AIDS"
                if least <= uses and (uses <= most or inflected) and word.text != word.text.upper():
                    yield word.detach(word.text.upper(), [Case.UPPER])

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
        words = self._split(stem, members) if self._lemma and members[1:] else [members]
        if all(sum(member.count for member in word) < self._min_count for word in words):
            words = [members]  # The corpus has too little to tell them apart.
        keys = []
        for word in sorted(words, key=lambda word: -sum(member.count for member in word)):
            has_row = sum(member.count for member in word) >= self._min_count
            self._add(found, word[0].text, word, has_row)
            keys += [word[0].text] * has_row
        if keys and self._language.stemmed and not is_number(stem):
            found.claim(STEM_MARK + stem, sum(member.count for member in members), " ".join(keys))

    def _split(self, stem: str, members: list[Spelling]) -> list[list[Spelling]]:
        """A stem's spellings by lemma. The first of each word is the one that gives its key."""
        assert self._lemma
        language, by_text = self._language, {member.text: member for member in members}
        if not language.stemmed:
            return [sorted(members, key=lambda member: member.text != stem)]
        words: defaultdict[str, list[Spelling]] = defaultdict(list)
        unsure, likely = [], self._likely_lemmas(members)
        for member in members:
            lemma = self._lemma(member.written())
            if (
                not lemma
                or language.snowball([lemma]) != [stem]
                or self._may_be_inflected(member, lemma, by_text)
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

    def _likely_lemmas(self, members: list[Spelling]) -> set[str]:
        """All but those like "thinke", which the dictionary has, and "think" far outnumbers."""
        counts, endings = {m.text: m.count for m in members}, tuple(self._language.inflections)
        return {
            t
            for t, n in counts.items()
            if n * ARCHAIC > counts.get(t[:-1], 0) or t.endswith(endings)
        }

    def _may_be_inflected(self, member: Spelling, lemma: str, kin: Mapping[str, Spelling]) -> bool:
        """A dictionary lists "hunting" as a noun of its own, but it is a form of "hunt" too.

        Not so "morning", which has a plural and far outnumbers all forms of "morn".
        """
        endings = tuple(ending for ending in self._language.inflections if len(ending) > 1)
        if not (member.text.endswith(endings) and lemma.endswith(endings)):
            return False
        own = [other.count for text, other in kin.items() if text.startswith(lemma)]
        others = sum(other.count for other in kin.values()) - sum(own)
        return not (
            sum(own) >= MOSTLY * others and (1 - PLURAL_SHARE) * sum(own) > max(own, default=0)
        )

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


def _spellings(forms: Forms) -> dict[str, Spelling]:
    spellings: dict[str, Spelling] = {}
    columns = (column.tolist() for column in forms[:7])
    for written, text, stem, case, key, family, count in zip(*columns, strict=True):
        spelling = spellings.get(text)
        if spelling is None:
            plain = key if case == COMPOUND else (key - case) % 2**64
            spelling = spellings[text] = Spelling(text, stem, family, forms={text: plain})
        spelling.cases[case] += count
        spelling.count += count
        spelling.ways.append((written, case, count))
    return spellings


def _is_other_name(member: Spelling, base: Spelling | None) -> bool:
    """Mars is no form of mar, nor jeans of Jean, though Americans is one of American."""
    if base is None or base is member:
        return False
    pairs = (member, base), (base, member)
    return any(a.is_name() and 2 * b.cases[Case.NONE] > b.count >= 5 for a, b in pairs)
