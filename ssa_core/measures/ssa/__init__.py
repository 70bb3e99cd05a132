"""`ssa`, the default measure. Its modules read in the order of docs/measures.md.

measure      the class `Ssa`, which hands its work to the modules below
settings     the weights of the parts
lexicon      each word's and name's vectors, worked out once

words        two words: five parts of evidence, less hubness
unseen       a word that the corpus never had

names        reads a name or a wiki link as one term
senses       which sense suits a topic
phrases      two short sides, each in the senses that suit the other

terms        a word or name of a text, and its weights; `arrays` lays many texts' side by side
texts        two texts: a weighted mean of the next three; `matrix` for all pairs at once
pairings     each term's best match, of those that `matches` finds
whole        the cosine of the whole texts
wording      the very same words; negations and numbers

explanation  a score's parts, as `explainer` finds them and `evidence` names them
neighbors    the shortlist of the nearest words or concepts

`packed` multiplies many profiles at once. tests/support/reference_ssa.py is all this, plainly.
"""
