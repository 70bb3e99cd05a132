"""Finds the concepts that a text names (thesis 4.2.1). docs/linking.md has the method.

mentions    what the linker gives
tokens      a text's words as arrays, each with its place
senses      the concepts that a name may mean, and `[[Title]]`
spotting    which runs of words are mentions
spans       the name of a span that the caller chose
short_names "Jobs", after "Steve Jobs"
context     how well each sense suits the text
choosing    which sense is meant
settings    the weights of those decisions
linker      all of that, for a text
lookup      the names in many texts, with no context
"""
