"""Makes an index, and loads documents into it."""

import hashlib
import os
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from ssa_core.apps.annotation import record_batches
from ssa_core.apps.search.index import Documents, records_of
from ssa_core.errors import UsageError, needs
from ssa_core.integrations.opensearch.documents import Json, mapping, sources, stamp
from ssa_core.io.documents import Record
from ssa_core.model import Model

with needs("opensearch", "ssa_core.integrations.opensearch"):
    from opensearchpy import OpenSearch, helpers

RETRIES, FIRST_WAIT, LONGEST_WAIT = 8, 1, 60  # the last two in seconds
REQUEST_BYTES = 5 << 20
_LONGEST_ID = 512  # bytes, by OpenSearch's rule


@dataclass
class Loaded:
    """How many documents went which way."""

    added: int = 0
    replaced: int = 0
    rejected: int = 0


def check_index(client: OpenSearch, index: str, model: Model) -> bool:
    """Whether it exists. One that another model made, or none, is refused."""
    if not re.fullmatch(r'[^\s_+\-.A-Z\\/*?"<>|,#:][^\sA-Z\\/*?"<>|,#:]*', index):
        raise UsageError(f"{index!r} cannot name an index: use small letters, digits, - and _")
    if not client.indices.exists(index=index):
        return False
    for found in client.indices.get_mapping(index=index).values():
        made = found["mappings"].get("_meta", {}).get("ssa", {})
        if any(made.get(key) != stamp(model)[key] for key in ("model", "language")):
            raise UsageError(f"the index {index} was not made with this model and language")
    return True


def load(
    client: OpenSearch,
    index: str,
    model: Model,
    documents: Documents,
    on_rejected: Callable[[str, str], None] | None = None,
) -> Loaded:
    """Makes the index if need be. A document replaces that of its id or, without one, text.

    `on_rejected` gets each rejected document's id and the server's reason; by default it warns.
    """
    if not check_index(client, index, model):
        client.indices.create(index=index, body=mapping(model))
    loaded = Loaded()
    for is_done, answer in helpers.streaming_bulk(
        client,
        _actions(model, records_of(documents)),
        index=index,
        max_chunk_bytes=REQUEST_BYTES,
        raise_on_error=False,
        max_retries=RETRIES,
        initial_backoff=FIRST_WAIT,
        max_backoff=LONGEST_WAIT,
    ):
        item = answer["index"]
        if not is_done:
            loaded.rejected += 1
            (on_rejected or _warn)(item["_id"], _reason(item["error"]))
        elif item["result"] == "created":
            loaded.added += 1
        else:
            loaded.replaced += 1
    client.indices.refresh(index=index)
    return loaded


def _actions(model: Model, records: Iterable[Record]) -> Iterator[Json]:
    for some in record_batches(records):
        for record, source in zip(some, sources(model, some), strict=True):
            yield {"_id": _key(record), "_source": source}


def _key(record: Record) -> str:
    """A place in a file counts by the file's real path, and one in a pipe by its text."""
    if not record.has_own_id and record.source:
        place = record.id.rpartition(os.path.basename(record.source))[2]
        name = f"{os.path.realpath(record.source)}{place}"
    elif record.id and record.has_own_id:
        name = record.id
    else:
        name = ""
    content = name.encode(errors="replace")
    if 0 < len(content) <= _LONGEST_ID:
        return content.decode()
    return (
        f"{name[:100]} {hashlib.sha256(content or record.whole_text.encode()).hexdigest()}".strip()
    )


def _reason(error: Any) -> str:
    cause = f": {_reason(error['caused_by'])}" if "caused_by" in error else ""
    return f"{error.get('reason') or error.get('type')}{cause}"


def _warn(id: str, reason: str) -> None:
    warnings.warn(f"OpenSearch rejected {id!r}: {reason}", stacklevel=3)
