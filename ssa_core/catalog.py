"""All measures, by name. To add one, write a `Measure` and list it here.

Each is named by its path, and imported when it is first used: most programs need no baseline.
"""

from pkgutil import resolve_name

from ssa_core.errors import UsageError
from ssa_core.measures.base import Measure
from ssa_core.store.reader import Store

DEFAULT_MEASURE = "ssa"

MEASURES = {
    "ssa": "measures.ssa.measure:Ssa",
    "ssa-n": "measures.thesis:SsaN",
    "ssa-p": "measures.thesis:SsaP",
    "esa": "measures.thesis:Esa",
    "lsa": "measures.thesis:Lsa",
    "cl-msr": "baselines.cl_msr:ClMsr",
    "noun-pmi": "baselines.cl_msr:NounPmi",
    "pmi": "baselines.corpus:Pmi",
    "soc-pmi": "baselines.corpus:SocPmi",
    "sts": "baselines.corpus:Sts",
    "wne": "baselines.taxonomy:Edges",
    "path": "baselines.taxonomy:InversePath",
    "lch": "baselines.taxonomy:LeacockChodorow",
    "wup": "baselines.taxonomy:WuPalmer",
    "res": "baselines.taxonomy:Resnik",
    "lin": "baselines.taxonomy:Lin",
    "jcn": "baselines.taxonomy:JiangConrath",
    "li": "baselines.taxonomy:Li",
    "lesk": "baselines.lesk:Lesk",
    "hso": "baselines.hirst:HirstStOnge",
    "roget": "baselines.roget:Roget",
    "jaccard": "baselines.lexical:Jaccard",
    "overlap": "baselines.lexical:Overlap",
    "idf-overlap": "baselines.lexical:IdfOverlap",
    "phrase-overlap": "baselines.lexical:PhraseOverlap",
    "novelty": "baselines.lexical:Novelty",
    "identity": "baselines.lexical:Identity",
    "cosine": "baselines.lexical:Cosine",
    "tf-idf": "baselines.lexical:TfIdf",
    "random": "baselines.lexical:Random",
}

# Ways to score texts with any measure of words: "lin+eq13" is Eq. 13 over Lin's measure.
AGGREGATIONS = {
    "eq13": "baselines.aggregations:Eq13",
    "eq19": "baselines.aggregations:Eq19",
    "li-sv": "baselines.aggregations:LiMeaning",
    "li-order": "baselines.aggregations:LiOrder",
    "li": "baselines.aggregations:LiBoth",
}


def measure_class(name: str) -> type[Measure]:
    """Imports the class of a name in `MEASURES`."""
    kind: type[Measure] = resolve_name(f"ssa_core.{MEASURES[name]}")
    return kind


def make_measure(name: str, store: Store) -> Measure:
    """The measure of a name such as "esa" or "lin+eq19", if the model has its table."""
    of_words, plus, aggregation = str(name).partition("+")
    if of_words not in MEASURES:
        raise UsageError(f"unknown measure {of_words!r}: choose from {', '.join(MEASURES)}")
    if plus and aggregation not in AGGREGATIONS:
        choices = ", ".join(f"{of_words}+{known}" for known in AGGREGATIONS)
        raise UsageError(f"unknown measure {name!r}: choose from {choices}")
    kind = measure_class(of_words)
    if kind.table not in store.tables:
        remedy = "it was shrunk, so use a whole one" if store.manifest.shrunk else kind.remedy
        raise UsageError(f"the model lacks the measure {of_words}: {remedy}")
    measure = kind(store)
    return resolve_name(f"ssa_core.{AGGREGATIONS[aggregation]}")(measure) if plus else measure
