"""Ranks a collection for a query: BM25, and what the model and the best hits add to it.

index     the class `Index`: adding, removing, saving and searching
hits      what a search gives, and how a notebook shows it
updating  what `ssa index` adds, replaces and removes, by each document's source
indexing  from documents to arrays; joining and pruning those
ranking   from a query to scored passages
arrays    the arrays, in memory or in a file
"""

from ssa_core.apps.search.hits import Hit, Hits
from ssa_core.apps.search.index import Index

__all__ = ["Hit", "Hits", "Index"]
