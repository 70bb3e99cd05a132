"""Ranks a collection for a query: BM25, and what the model and the best hits add to it.

index     the class `Index`: adding, removing, saving and searching
updating  what `ssa index` adds, replaces and removes, by each document's source
indexing  from documents to arrays; joining and pruning those
ranking   from a query to scored passages
arrays    the arrays, in memory or in a file
"""

from ssa_core.apps.search.index import Hit, Hits, Index

__all__ = ["Hit", "Hits", "Index"]
