"""`ssa`, the default measure. Its modules read in the order of docs/measures.md.

measure       the class `Ssa`, which hands its work to the modules below
settings      the formula's numbers

names         which runs of words are taken for concepts; `name_views` gives them as `Text`s
terms         a batch of texts as bags of terms: words, concepts and unseen words
term_vectors  the terms' vectors and weights; `concepts` and `unseen` make those that are not stored
sums          each text's weighted sums of its terms' vectors

products      the dot products of two batches: pair by pair, or each text with each
pairings      each term's best match in the other text
formula       from those to the parts of a score, and `scale` to the score
comparison    runs all those for two batches
scorer        `score`, `score_many` and `matrix`; `word_pairs` is its short cut for two words

explainer     a score's parts, with what `evidence` finds for them
embedding     dense vectors; `format2_embedding` for a model of an earlier release
neighbors     the shortlist of the nearest words or concepts
columns       what apps ask of words and concepts

tests/support/reference_scorer.py is all this, plainly.
"""
