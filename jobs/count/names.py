"""Sets apart the capitals that tell a name from an ordinary word: US from us, LED from led."""

from collections.abc import Iterator, Mapping

from ssa_core.text.capitals import MARK, Case
from ssa_core.text.language import Language

from ..corpus.forms import Variant
from .spellings import Spelling

# The least share of a stop word's uses that makes a name of it, as US is, and as Who is.
NAME_SHARES = {Case.UPPER: 1 / 2000, Case.TITLE: 1 / 300}
MOSTLY = 3  # times as many uses of one kind as of the other
# The least share of a word's uses that makes an acronym of it; less will do for a common one.
ACRONYM_SHARE, COMMON_ACRONYM_USES, COMMON_ACRONYM_SHARE = 0.05, 100, 0.005


def stop_word_names(stop_word: Spelling, language: Language, min_count: int) -> Iterator[Spelling]:
    """The names that are spelled as a stop word is."""
    text, cases = stop_word.text, stop_word.cases
    if text in language.negations:  # Capitals only stress it.
        return
    upper, title = (
        cases[case] >= max(min_count, share * stop_word.count)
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


def acronyms(
    spellings: Mapping[str, Spelling], used_alike: Mapping[Variant, bool], min_count: int
) -> Iterator[Spelling]:
    """Those that are used otherwise than their letters in lower case, where neither is rare.

    If nearly all uses are in capitals, "pdf" is just a hasty "PDF".
    """
    for variant, alike in used_alike.items():
        word = spellings.get(variant.other)
        if word and variant.form.startswith(MARK) and not alike:
            uses = word.cases[Case.UPPER]
            share = COMMON_ACRONYM_SHARE if uses >= COMMON_ACRONYM_USES else ACRONYM_SHARE
            least, most = max(min_count, share * word.count), MOSTLY * (word.count - uses)
            inflected = word.stem != word.text  # as "aids" is, and so no slip for "AIDS"
            if least <= uses and (uses <= most or inflected) and word.text != word.text.upper():
                yield word.detach(word.text.upper(), [Case.UPPER])
