"""`ssa`, the default measure. Its modules read in the order of docs/measures.md.

measure      the class `Ssa`, which hands its work to the modules below
settings     the weights of the parts

words        two words: five parts of evidence, less hubness
unseen       a word that the corpus never had

terms        a word of a text, and its weight
texts        two texts: a weighted mean of the next three, over the arrays of `pair`
pairings     each word's best match
whole        the cosine of the whole texts
wording      the very same words; negations and numbers

explanation  a score's parts, and what carries each
neighbors    the shortlist of a word's neighbours

`packed` multiplies many profiles at once. tests/support/reference_ssa.py is all this, plainly.
"""
