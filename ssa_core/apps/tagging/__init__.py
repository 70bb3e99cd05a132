"""Says what texts are about. docs/tagging.md has the method.

tags        `tag`, which hands each batch to one of the next two
concepts    tags from Wikipedia's concepts
terms       tags from a vocabulary's terms
vocabulary  a vocabulary over a model
mentions    finds its terms in texts
tables      what is worked out for a vocabulary, and kept in the cache
names       finds its labels and synonyms
groups      the tags that tell groups of texts apart
"""

from ssa_core.apps.tagging.groups import distinctive_tags
from ssa_core.apps.tagging.tags import tag
from ssa_core.apps.tagging.vocabulary import Vocabulary
from ssa_core.results.mentions import Tag

__all__ = ["Tag", "Vocabulary", "distinctive_tags", "tag"]
