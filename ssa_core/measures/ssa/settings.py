"""The weights of the default measure's parts, chosen on the tuning sets."""

from dataclasses import dataclass


@dataclass(frozen=True)
class WordSettings:
    """For two words."""

    concepts: float = 0.42  # concepts mentioned near both words, and articles that hold both
    senses: float = 2.0  # concepts that editors link both words to
    topic: float = 0.24  # content words that stand near both
    usage: float = 0.12  # words that stand just before or after both
    company: float = 0.3  # how much the two stand near each other
    hubness_power: float = 0.9  # A word with many close neighbours is close to each by less.


@dataclass(frozen=True)
class TextSettings:
    """For two texts."""

    concepts: float = 0.6  # against topic, in the cosine of two words or of two whole texts
    match_power: float = 0.8
    hubness_power: float = 1.0
    idf_power: float = 1.0
    number: float = 1.5  # A number tells more than its idf says, and matches only itself.
    smoothing: float = 1.0  # unmatched weight that each text starts with: few words prove little
    wording: float = 0.45  # the most that the very same words count for,
    wording_words: float = 26  # and the length by which their share grows
    least_whole: float = 0.1  # the share of comparing texts whole,
    whole_words: tuple[float, float] = (10, 40)  # and the lengths between which it grows to all
    longest_phrase: int = 4
    conflict: float = 0.08  # what is lost if one text alone is negated, and again if numbers clash
