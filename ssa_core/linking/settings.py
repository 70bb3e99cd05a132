"""The weights of the linker's two decisions. `python -m tests.bench.fit_linker` fits them."""

from typing import NamedTuple

DEFAULT_THRESHOLD = 0.1  # the lowest that keeps the F1 of names within .02 of its best


class MentionWeights(NamedTuple):
    """Is a run of words a mention? Its log odds are the sum of these, each times its feature."""

    bias: float = 0.42
    keyphraseness: float = 0.22  # its logarithm
    links: float = 0.02  # the logarithm of its senses' weights
    capital: float = 0.59
    lower: float = -1.22
    several_words: float = 0.09
    title: float = 0.36  # Its commonest sense has just this title.
    weak_route: float = 1.53  # No anchor, title or redirect leads to that sense.
    wrong_case: float = -0.87  # the share of its links that are written otherwise
    part_of_name: float = -2.53  # A capitalized word stands right beside it.
    stop_word_edge: float = -2.31
    number: float = -3.51
    capital_keyphraseness: float = 0.33  # its logarithm again, if the run has a capital
    stray_comma: float = -4.0


class SenseWeights(NamedTuple):
    """Which sense is meant? Each has odds of e to the sum of these, each times its feature."""

    share: float = 0.64  # its logarithm
    case: float = 0.51  # the logarithm of the share of its links that are written in this case
    title: float = 0.14
    surname: float = 0.13  # Only the title's last word leads to it.
    mentions: float = 0.12  # their logarithm
    near_topic: float = 1.5  # the cosine with the words around the mention
    text_topic: float = 2.46  # and with those of the whole text
    words: float = 1.54  # how many of its row's words the text has
    links_out: float = 0.78  # how much its row has the other mentions' concepts
    links_in: float = 0.53  # how much their rows have it
    shared_links: float = 1.97  # how much its row is like theirs
    same_concept: float = 0.3  # Another name of the text may mean it too.
    last_word: float = 2.5  # It is the sense of a longer name that ends with this one,
    other_word: float = 0.0  # or that has it elsewhere,
    initials: float = 3.0  # or whose initials it is.


class ConfidenceWeights(NamedTuple):
    """Is a link right? Its log odds, once the sense is chosen."""

    bias: float = -0.21
    mention: float = 0.82  # the log odds above
    sense: float = 1.55  # the logarithm of the chosen sense's probability
    fit: float = 0.16  # what the context adds to that sense's log odds
    unknown_name: float = -0.82  # Elsewhere, the word is part of a longer name that is not known.
