"""Searches a collection: tantivy's BM25, and what the model and the best hits add to it.

index     the class `Index`: adding, removing, saving and searching
hits      what a search gives, with its counts
reasons   one hit, and why it was found
queries   from what people type to what is looked for
filters   a document's fields, and conditions on them
ranking   weighs a shortlist more closely
indexing  from documents to tantivy's, one for each passage
engine    one state of tantivy's index, and the questions that it answers
storage   an index's folder
older     reads the documents of an index of format 1 or 2
updating  what `ssa index` adds, replaces and removes, by each document's source
"""

from ssa_core.apps.search.hits import Hits
from ssa_core.apps.search.index import Index
from ssa_core.apps.search.reasons import Hit

__all__ = ["Hit", "Hits", "Index"]
