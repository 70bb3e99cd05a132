"""Finds the concepts that a text names (thesis 4.2.1). docs/linking.md has the method.

senses       the concepts that one name may mean, and `[[Title]]`
concepts     a concept's title, address and Wikidata id
spotting     the runs of words that may be mentions
spans        the names of the spans that a caller chose
candidates   the senses of all those, with the features that need no context
coreference  surnames and abbreviations, which mean what the text says
context      the features that do need it
weights      the regressions over those features, which each build fits
steps        all of that, for a batch of texts
linker       the same for texts of any length, with the results as callers want them
subjects     the concepts that a text may be about, for its tags

tests/support/reference_linker.py is all this, plainly.
"""
