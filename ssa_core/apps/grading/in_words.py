"""Assesses a class's answers by a key in words."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ssa_core.apps.grading.coverage import Alignment, Coverage, Credit
from ssa_core.apps.grading.denial import denied_clauses
from ssa_core.apps.grading.findings import Assessment, Flag
from ssa_core.apps.grading.keys import Point
from ssa_core.apps.grading.naming import KeyThings, Naming
from ssa_core.apps.grading.reading import Clause, Language, Reading
from ssa_core.apps.grading.settings import SETTINGS
from ssa_core.apps.grading.vocabulary import Vocabulary
from ssa_core.store.word_vectors import Floats

COVERED = 0.5  # A point with this score is named as covered.
SHORT_KEY = 2  # content words

# An answer is flagged as padded below this precision, if it is so many times as long as the key;
PADDED_PRECISION, PADDED_LENGTH = 0.4, 3
OTHER_WORDS_SCORE, OTHER_WORDS = 0.15, 3  # and as in other words below this, with so many of them.


class Answers(NamedTuple):
    """The distinct answers to one question."""

    question: Reading
    readings: Sequence[Reading]
    vocabulary: Vocabulary
    language: Language

    @property
    def asked(self) -> set[str]:
        """The stems of the question."""
        return {word.stem for word in self.question.words}


def assess_in_words(
    points: Sequence[Point], language: Language, answers: Answers
) -> Iterator[Assessment]:
    """`language` is the key's."""
    question, readings, vocabulary, _ = answers
    parts = [language.read(point.text) for point in points]
    key, asked = Reading.joined(parts), answers.asked
    things = [
        KeyThings(part, key, question, vocabulary, (language, answers.language)) for part in parts
    ]
    by_point = [[*map(own.naming, readings)] for own in things]  # points × answers
    namings = [*map(Naming.joined, zip(*by_point, strict=True))]
    proper_words = {word for own in things for word in own.proper_words}
    coverage = Coverage(key, question, readings, vocabulary, namings, proper_words)
    ceilings = np.array(
        [
            [_ceiling(part, naming) for naming in row]
            for part, row in zip(parts, by_point, strict=True)
        ]
    )
    denied = [[_denied(part, answer, answers) for answer in readings] for part in parts]
    kept = np.array(
        [[_kept(part, own) for own in row] for part, row in zip(parts, denied, strict=True)]
    )
    shares = np.array([*map(coverage.of_part, parts)])  # points × answers, as `kept` is
    marks = [point.marks or 1 for point in points]
    by_key = np.average(np.minimum(shares * kept, ceilings), axis=0, weights=marks)
    if len(points) == 1:  # Good answers have several points, and so could widen none of them.
        shares += (1 - shares) * coverage.of_best(by_key)
    precision = coverage.precision(by_key)
    shares = _lenient(shares * precision**SETTINGS.precision_power)
    if key.verdict is not None:
        agree = np.array([answer.verdict == key.verdict for answer in readings], bool)
        shares[0] += SETTINGS.verdict * agree * (1 - shares[0])
    shares = np.minimum(shares * kept, ceilings)
    for n, (answer, alignment) in enumerate(zip(readings, coverage.alignments, strict=True)):
        score = float(np.average(shares[:, n], weights=marks))
        wrong = [c for row in denied for c in row[n]]
        if len(points) > 1:
            covers, misses = (
                [
                    p.text
                    for p, share in zip(points, shares[:, n], strict=True)
                    if (share >= COVERED) == wanted
                ]
                for wanted in (True, False)
            )
        else:
            covers, misses = _phrases(key, answer, alignment, wrong, asked)
        flag: Flag | None
        if wrong:
            flag = Flag.DENIES
        elif not namings[n].wrong and _hedges(key, answer, alignment, answers.language):
            flag, score = Flag.SEVERAL, score * (1 - SETTINGS.hedging)
        elif namings[n].flag:
            flag = namings[n].flag
        elif _is_padded(key, answer, len(coverage.prose[n]), precision.item(n)):
            flag = Flag.PADDED
        else:
            flag = _doubt(key, answer, alignment, score, asked)
        evidence = [*dict.fromkeys(answer.written(credit.term) for credit in alignment.values())]
        yield Assessment(score, covers, misses, [flag] if flag else [], evidence)


def _denied(key: Reading, answer: Reading, answers: Answers) -> list[Clause]:
    if key.verdict is not None and answer.verdict == (not key.verdict):
        return [*key.clauses]
    return [*denied_clauses(key, answer, answers.asked, answers.vocabulary.same, answers.language)]


def _kept(key: Reading, denied: Sequence[Clause]) -> float:
    if not denied:
        return 1
    share = sum(len(clause.tokens) for clause in denied) / len(key.tokens)
    return 1 - SETTINGS.denial * max(share, SETTINGS.least_denied)


def _ceiling(key: Reading, naming: Naming) -> float:
    """A clause earns nothing if it is said of the wrong thing."""
    wrong = [thing.clause for thing in naming.wrong]
    sizes = [(len(clause.words()), clause in wrong) for clause in key.clauses]
    right = sum(size for size, is_wrong in sizes if not is_wrong)
    return right / max(1, sum(size for size, _ in sizes)) if wrong else 1


def _lenient(shares: Floats) -> Floats:
    """Few right answers have all of the key's words."""
    lacking: Floats = (1 - shares.clip(0, 1)) ** SETTINGS.leniency
    return 1 - lacking


def _hedges(key: Reading, answer: Reading, alignment: Alignment, language: Language) -> bool:
    """As "Paris or Rome" does."""
    choices = [
        any(token.term in language.lists.choices for token in text.tokens) for text in (key, answer)
    ]
    is_short = len(key.words) <= SHORT_KEY and len(answer.words) <= len(key.words) + 2
    is_list = len(answer.clauses) == len(answer.words) > len(key.words) + 1
    return (
        is_short
        and (is_list or choices == [False, True])
        and 0 < len(alignment) < len(answer.words)
    )


def _is_padded(key: Reading, answer: Reading, prose: int, precision: float) -> bool:
    is_long = len(answer.words) >= PADDED_LENGTH * max(3, len(key.words))
    return 2 * prose < len(answer.words) or (is_long and precision < PADDED_PRECISION)


def _doubt(
    key: Reading, answer: Reading, alignment: Alignment, score: float, asked: set[str]
) -> Flag | None:
    """Other words than the key's may be right or wrong, and the score cannot tell."""
    own = [credit for word, credit in alignment.items() if word.stem not in asked]
    if len(key.words) <= SHORT_KEY and any(c.share == 1 and not c.is_same for c in own):
        return Flag.CLOSE
    if len(key.words) > SHORT_KEY and {*key.words} == {*answer.words} and key.words != answer.words:
        return Flag.OTHER_ORDER
    if len(key.tokens) == len(answer.tokens) > 1:
        changed = [a for a, b in zip(key.tokens, answer.tokens, strict=True) if a.term != b.term]
        if (
            len(changed) == 1
            and (word := changed[0].word)
            and not (word in alignment and alignment[word].is_same)
        ):
            return Flag.CLOSE
    words = sum(word.stem not in asked for word in answer.words)
    is_unlike = score < OTHER_WORDS_SCORE and words >= OTHER_WORDS
    return (
        Flag.OTHER_WORDS
        if is_unlike or (own and score > 2 * OTHER_WORDS_SCORE and not any(c.is_same for c in own))
        else None
    )


def _phrases(
    key: Reading, answer: Reading, alignment: Alignment, denied: Sequence[Clause], asked: set[str]
) -> tuple[list[str], list[str]]:
    """The runs of the key's words that are covered, and those that are missed."""
    covers, misses = [], []
    for clause in key.clauses:
        if clause in denied:
            misses.append(clause.written())
            continue
        words = [
            (n, alignment.get(token.word)) for n, token in enumerate(clause.tokens) if token.word
        ]
        for credit, run in groupby(
            words, lambda found: found[1] and (found[1].is_same or found[1])
        ):
            places = [n for n, _ in run]
            part = clause.written(places[0], places[-1] + 1)
            if isinstance(credit, Credit):
                covers.append(f"{part} ~ {answer.written(credit.term)}")
            elif credit:
                covers.append(part)
            elif any(clause.tokens[n].term not in asked for n in places):
                misses.append(part)
    return covers, misses
