"""The weights of the default measure's parts, chosen on the tuning sets."""

from dataclasses import dataclass


@dataclass(frozen=True)
class WordSettings:
    """For two words."""

    concepts: float = 0.17  # concepts mentioned near both words, and articles that hold both
    senses: float = 2.0  # concepts that editors link both words to,
    named: float = 0.65  # and within that, a sense of one word among the concepts of the other
    topic: float = 0.2  # content words that stand near both
    usage: float = 0.09  # words that stand just before or after both
    company: float = 0.22  # how much the two stand near each other
    hubness_power: float = 0.9  # A word with many close neighbours is close to each by less.


@dataclass(frozen=True)
class PhraseSettings:
    """For two names or phrases, or one and a word."""

    # The share of this comparison in the score, against that of texts, by the words of both sides.
    words: tuple[float, ...] = (2, 5, 10)
    shares: tuple[float, ...] = (1, 0.9, 0)
    concepts: float = 0.58
    concepts_power: float = 0.6  # of their cosine
    senses: float = 0.8
    named: float = 1.3
    topic: float = 1.6
    fit: float = 6.0  # how much the other side's topic counts in the choice of a sense
    name_topic: float = 1.2  # a concept's topic, beside 1 for that of its name's words,
    name_concepts: float = 1.5  # and its neighbours, beside 1 for their profiles
    one_word: float = 0.2  # The concept of a single word counts so much of that,
    capitals: float = 0.5  # and that of a proper name so much more.
    half_mentions: float = 1.5  # A concept with so many counts half,
    half_keyphraseness: float = 0.005  # and so does a name that is linked so seldom.
    literal: float = 0.8  # A name's words lose weight if their cosine with its concept is lower,
    literal_mentions: float = 5  # and half as much if the concept has so many mentions.
    neighbors: int = 10  # So many lend a concept their topics,
    neighbors_topic: float = 0.5  # with this weight,
    neighbors_mentions: float = 30  # which is halved for a concept with so many mentions.


@dataclass(frozen=True)
class Weighting:
    """A word's weight: a product of powers of its statistics, and of factors for its kind."""

    idf: float = 1
    burstiness: float = 0  # its uses in an article that has it
    keyphraseness: float = 0
    capital: float = 1  # The corpus mostly writes it with one.
    number: float = 1
    unknown: float = 1


@dataclass(frozen=True)
class TextSettings:
    """For two texts."""

    # Sharing a number proves more than lacking it, and sharing a name less.
    matched: Weighting = Weighting(0.8, 0, 0.06, capital=0.6, number=2.3, unknown=1.7)
    missed: Weighting = Weighting(0.9, 0.3, 0.13, number=1.6)
    whole: Weighting = Weighting(1, 0.15, 0.12)
    redundancy: float = 0.25  # how far a word weighs less where its own text has others like it
    smoothing: float = 0.35  # weight that is always missed: few words prove little
    better_side: float = 0.65  # the share of the better matched text in the geometric mean

    topic: float = 0.8  # In the match of two words: their topics' cosine,
    topic_by_hubness: float = 0.25  # the same again, scaled down for hubs,
    alternatives: float = 0.6  # less the square of their usages': "man" excludes "woman",
    same_start: float = 0.3  # a beginning that they share,
    same_sense: float = 0.4  # and their commonest sense.
    match_power: float = 0.85
    letters: float = 0.45  # An unknown word is one with which it shares more of its letter triples.

    concepts: float = 0.7  # against topic, in the cosine of two whole texts
    least_whole: float = 0.1  # the share of that cosine,
    whole_words: tuple[float, float] = (10, 40)  # and the lengths between which it grows to all
    wording: float = 0.3  # the most that the very same words count for,
    wording_words: float = 30  # and the length by which their share grows
    negation: float = 0.05  # what is lost if one text alone is negated,
    numbers: float = 0.11  # and if each has a number that the other lacks

    keyphraseness: float = 0.04  # Several words are one term if they are linked so often,
    links: float = 10  # and so many times.
    name_power: float = 1.6  # A name weighs this norm of its words' weights.
    name_hubness: float = 0.33  # A name has none of its own.
    other_sense: float = 0.9  # what a word loses of its matches if it is in two senses,
    sense_gap: tuple[float, float] = (0.17, 0.24)  # as the evidence for that grows between these
    sense_links: float = 15  # Only a word that editors link so often names things, as a noun does.
    cue_match: float = 0.2  # A word that the other text matches so well tells of no other sense.
