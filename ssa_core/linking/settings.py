"""The weights of the linker's two decisions. `python -m tests.bench.fit_linker` fits them."""

from typing import NamedTuple

DEFAULT_THRESHOLD = 0.1


class MentionWeights(NamedTuple):
    """Is a run of words a mention? Its log odds are the sum of these, each times its feature."""

    bias: float = 1.0
    keyphraseness: float = 0.5  # its logarithm
    links: float = 0.0  # the logarithm of its senses' weights
    capital: float = 1.0
    lower: float = 0.0
    several_words: float = 0.5
    title: float = 0.5  # Its commonest sense has just this title.
    weak_route: float = -1.0  # No anchor, title or redirect leads to that sense.
    wrong_case: float = -2.0  # the share of its links that are written otherwise
    part_of_name: float = -2.0  # A capitalized word stands right beside it.
    stop_word_edge: float = -1.0
    number: float = -2.0


class SenseWeights(NamedTuple):
    """Which sense is meant? Each has odds of e to the sum of these, each times its feature."""

    share: float = 1.0  # its logarithm
    case: float = 0.5  # the logarithm of the share of its links that are written in this case
    title: float = 0.0
    surname: float = 0.0  # Only the title's last word leads to it.
    mentions: float = 0.0  # their logarithm
    near_topic: float = 2.0  # the cosine with the words around the mention
    text_topic: float = 2.0  # and with those of the whole text
    words: float = 0.0  # how many of its row's words the text has
    links_out: float = 1.0  # how much its row has the other mentions' concepts
    links_in: float = 1.0  # how much their rows have it
    shared_links: float = 1.0  # how much its row is like theirs
    same_concept: float = 0.0  # Another name of the text may mean it too.
    last_word: float = 3.0  # It is the sense of a longer name that ends with this one,
    other_word: float = 0.5  # or that has it elsewhere,
    initials: float = 3.0  # or whose initials it is.


class ConfidenceWeights(NamedTuple):
    """Is a link right? Its log odds, once the sense is chosen."""

    bias: float = 0.0
    mention: float = 1.0  # the log odds above
    sense: float = 1.0  # the logarithm of the chosen sense's probability
    fit: float = 0.0  # what the context adds to that sense's log odds
    unknown_name: float = -2.0  # Elsewhere, the word is part of a longer name that is not known.
