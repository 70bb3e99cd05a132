"""The numbers of the default measure. `python -m tests.bench.fit_measure` fits them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    """docs/measures.md has the formula."""

    # The evidence in two whole texts.
    topic: float = 0.59
    concepts: float = 0.29
    usage: float = 0.41
    senses: float = 0.29
    weight: float = 1.6  # the power of a term's weight in a text's sums
    hubness: float = 0.7  # A term with many close neighbours is close to each by less,
    focus: float = 0.25  # and one with a high focus by more.

    # Concepts.
    keyphraseness: float = 0.06  # Several words are a name if they are linked so often,
    links: float = 10  # and so many times.
    mentions: float = 0.6  # the weight of a concept's mentions, beside 1 for its title's words,
    proper: float = 2.5  # and a factor for that if the title is a proper name
    neighbors: float = 0.5  # the weight of its neighbours' topics, beside 1 for its mentions'
    popularity: float = 0.1  # Its hubness grows as this power of its mentions.
    same_meaning: float = 0.5  # the cosine from which two topics are of one meaning
    seldom: float = 0.025  # A word's links tell half as much of it at this keyphraseness.

    # The shares of whole texts, of pairings and of wording, by length.
    pairings: float = 0.85  # the most that the last two have together,
    sentence: float = 3.3  # from this length on,
    document: float = 60  # and the length at which they have none left
    wording: float = 0.6  # Its part of those two is this times length / document.

    # Pairings. Two terms match by their topics' cosine,
    kinship: float = 2  # plus so many times that for the same first letters or commonest sense,
    alternatives: float = 0.56  # less the square of their usages': "man" excludes "woman".
    matched: float = 1.2  # A term weighs its idf over this power of its focus where it is matched,
    missed: float = 1.8  # and its idf times this power where it is not;
    number: float = 2.3  # a number so many times that.
    smoothing: float = 0.24  # weight that is always missed: few words prove little
