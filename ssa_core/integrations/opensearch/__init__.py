"""Search in OpenSearch: a mapping, a bulk load and a query builder, for its official client."""

from ssa_core.integrations.opensearch.documents import mapping
from ssa_core.integrations.opensearch.loading import Loaded, check_index, load
from ssa_core.integrations.opensearch.queries import QueryBuilder

__all__ = ["Loaded", "QueryBuilder", "check_index", "load", "mapping"]
