"""The two made-up wikis for cl-msr, with a tagger that works by rule, so each tag is known."""

import spacy

from tests.support import dumps
from tests.support.wikis import COMMON, STOP, foreign, foreign_wiki, lexicon

ENGLISH = {a: ["NOUN", "VERB", "NOUN", "ADJ", "NOUN"][len(a) % 5] for a, _ in lexicon()}
TAGS = ENGLISH | {foreign(word): tag for word, tag in ENGLISH.items()}
PLAIN = {*TAGS, *COMMON.split(), *STOP}
HIDDEN = "\n[[File:X.png|thumb|{0} [[{0}]]]]\n[[Category:{0}]]"


def plain_texts(pages):
    """By language and title."""
    return {
        code: {t: " ".join(w for w in text.split() if w in PLAIN) for t, text in wiki.items()}
        for code, wiki in (("en", pages), ("xx", foreign_wiki()))
    }


def cl_msr_flags(folder, texts):
    """Writes the dumps and the tagger, and names them as seen from the folder."""
    tagger, flags = spacy.blank("xx"), []
    rules = tagger.add_pipe("attribute_ruler")
    for word, tag in TAGS.items():
        rules.add([[{"ORTH": word}]], {"POS": tag})
    tagger.to_disk(folder / "tagger")
    for code, wiki in texts.items():
        marked = {t: text + HIDDEN.format(text[:40] or t) for t, text in wiki.items()}
        dumps.write(folder / f"{code}-plain.xml", dumps.xml(marked, language=code))
        flags += ["--dump", f"{code}-plain.xml", "--tagger", f"{code}=tagger"]
    return flags
