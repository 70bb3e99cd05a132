"""Finds the concepts that a text names (thesis 4.2.1). docs/linking.md has the method.

tokens      a text's words as arrays, each with its place
senses      the concepts that a name may mean, and `[[Title]]`
spotting    which runs of words are mentions
context     how well each sense suits the text
settings    the weights of both decisions
linker      all of that, for a text or for many
"""
