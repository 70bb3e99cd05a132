"""How a key in words is weighed. The values were chosen on `mohler2011`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class GradingSettings:
    """docs/grading.md has the method."""

    typo: float = 0.75  # An unseen word that has this share of a word's letters is that word.

    weight_power: float = 0.3  # of a word's weight in texts: in a key, common words matter too
    question: float = 0.25  # what is left of the weight of a word that the question has
    least_match: float = 0.2  # A word that matches less earns nothing.
    related: float = 0.9  # the most that a related word earns,
    free_words: float = 4  # which is spread thin if the answer has more words of its own
    listed: int = 5  # So many content words in a row are a list, unless the key has nearly as many.
    word_pairs: float = 0.3  # the share of the key's pairs of adjacent words

    best_answers: int = 10  # So many widen the key,
    trusted: float = 0.25  # but less if they cover less of it than this.
    key_words: float = 0.3  # what is left of the weight of their words that the key has too
    precision_power: float = 0.5  # of the share of an answer that is to the point
    leniency: float = 1.5  # the power of what an answer lacks
    verdict: float = 0.4  # what the right yes or no earns, if the key goes on to give a reason
    denial: float = 0.9  # what an answer loses if it denies all of the key,
    least_denied: float = 0.75  # and how much of it a denial of one clause counts as
    hedging: float = 0.5  # what it loses if it offers a short key as one of several choices


SETTINGS = GradingSettings()
