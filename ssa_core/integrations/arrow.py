"""The Arrow types of annotations, for Parquet and for Spark."""

from ssa_core.errors import needs

with needs("parquet", "Parquet"):
    import pyarrow as pa

__all__ = ["TYPES", "pa"]

_PLACE = [("start", pa.int32()), ("end", pa.int32()), ("text", pa.string())]
_ABOUT = [
    ("title", pa.string()),
    ("id", pa.string()),
    ("score", pa.float64()),
    ("url", pa.string()),
    ("wikidata", pa.string()),
]
_REASONS = [
    ("named", pa.bool_()),
    ("passages", pa.list_(pa.string())),
    ("mentions", pa.list_(pa.struct([*_PLACE, ("field", pa.string())]))),
]

TYPES = {
    "mentions": pa.list_(pa.struct([*_PLACE, *_ABOUT])),
    "tags": pa.list_(pa.struct([*_ABOUT, *_REASONS])),
    "vector": pa.list_(pa.float32()),
    "label": pa.string(),
    "label_score": pa.float64(),
    "label_fit": pa.float64(),
    "labels": pa.list_(pa.string()),
}
