"""A document's fields as tantivy holds them, and the conditions on them."""

import re
import warnings
from calendar import isleap, monthrange
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, date, datetime
from typing import Any

import msgspec
import numpy as np
from tantivy import Query

from ssa_core.apps.search.engine import (
    FIELD,
    ID,
    NO_AMOUNT,
    Engine,
    all_of,
    any_of,
    shortened,
    term,
)
from ssa_core.errors import UsageError
from ssa_core.io.columns import as_number
from ssa_core.io.documents import field_value
from ssa_core.store.dbm import fingerprint

Where = Mapping[str, object] | Iterable[str]

_CONDITION = re.compile(r"\s*([^<>=!]*[^<>=!\s])\s*(==?|!=|[<>]=?)\s*(?![<>=!])(.*?)\s*", re.DOTALL)
_DATE = re.compile(r"(\d{4})(?:-(\d\d)(?:-(\d\d)([T ]\d\d:.*)?)?)?")
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2},\d{3}")
_DIGIT = re.compile(r"\d")
_BOUNDS = {"<": "[* TO %s}", "<=": "[* TO %s]", ">": "{%s TO *]", ">=": "[%s TO *]"}
_DAY = 86400


def field_key(name: str, value: object = "") -> str:
    """One of a passage's `keys`."""
    return f"{FIELD}{name}\0{shortened(field_value(value))}"


def indexed_fields(fields: Mapping[str, Any]) -> tuple[list[str], dict[str, list[float]]]:
    """Their keys, and their numbers and times by column. A list counts by each of its items."""
    keys, amounts = [], dict[str, list[float]]()
    for name, value in fields.items():
        if isinstance(value, str) and value.startswith("["):
            with suppress(msgspec.DecodeError, RecursionError):
                value = msgspec.json.decode(value)
        for item in value if isinstance(value, list) else [value]:
            keys.append(field_key(name, item))
            if spans := spans_of(item):
                kind, (amount, _) = next(iter(spans.items()))
                amounts.setdefault(_column(name, kind), []).append(amount)
            elif isinstance(item, str) and _DIGIT.search(item):
                keys.append(NO_AMOUNT + shortened(name))
    return keys, amounts


def conditions(where: Where) -> Iterator[tuple[str, str, object]]:
    """Each one's field, operator and value. Several `=` on one field are alternatives."""
    if not isinstance(where, Mapping):
        equal: dict[str, list[str]] = {}
        for text in [where] if isinstance(where, str) else where:
            if not (found := _CONDITION.fullmatch(text)):
                raise UsageError(
                    f"{text!r} is no filter: write year=2003, year!=2003 or year>=2003"
                )
            name, operator, value = found.groups()
            if operator.startswith("="):
                equal.setdefault(name, []).append(value)
            else:
                yield name, operator, value
        where = equal
    for name, wanted in where.items():
        if not isinstance(name, str) or name.rstrip().endswith(tuple("<>=!")):
            raise UsageError(f'{name!r} is no field: write a range as {{"year": {{">=": 2003}}}}')
        for operator, value in wanted.items() if isinstance(wanted, Mapping) else [("=", wanted)]:
            if operator not in ("=", "!=", "<", "<=", ">", ">="):
                raise UsageError(f"where {name}: {operator!r} is not one of =, !=, <, <=, > and >=")
            yield name, operator, value


def filter_of(engine: Engine, where: Where | None) -> list[Query]:
    """What a passage must match for each condition."""
    queries = []
    for given, operator, value in conditions(where or {}):
        name = given.strip().lower()
        if operator.startswith(("<", ">")):
            queries.append(_range(engine, name, operator, value))
            continue
        values = value if isinstance(value, list | tuple | set) else [value]
        keys = (ID + shortened(str(v)) if name == "id" else field_key(name, v) for v in values)
        alike = (query for own in values for query in _alike(engine, name, own))
        equal = any_of([*(term("keys", key) for key in keys), *alike])
        if operator == "!=":
            check_field(engine, name)
        queries.append(equal if operator == "=" else all_of(Query.all_query(), but=[equal]))
    return queries


def check_field(engine: Engine, name: str) -> None:
    """Refuses one that no document has."""
    if name != "id" and not engine.searcher.terms_with_prefix("keys", field_key(name), limit=1):
        raise UsageError(f"no document has the field {name!r}: {what_is_there(engine, name)}")


def what_is_there(engine: Engine, field: str) -> str:
    """For a message: a field's commonest values or, if it has none, the fields that there are."""
    start = field_key(field.lower())
    if found := engine.searcher.terms_with_prefix("keys", start, limit=5):
        values = ", ".join(repr(key.removeprefix(start)) for key, _ in found)
        return f"its values include {values}"
    keys = engine.searcher.terms_with_prefix("keys", FIELD, limit=10_000)
    names = sorted({key.removeprefix(FIELD).partition("\0")[0] for key, _ in keys} | {"id"})
    return f"the fields include {', '.join(names[:20])}"


def _range(engine: Engine, name: str, operator: str, value: object) -> Query:
    """A day, a month or a year counts whole: `<=2003-05` holds all of May."""
    if not (spans := spans_of(value)):
        raise UsageError(
            f"{name}{operator} needs a number, or a date like 2003-05-31, not {value!r}"
        )
    ranges = []
    for kind, span in spans.items():
        column = f"amounts.{_column(name, kind)}"
        if engine.best(Query.exists_query(column), 1):
            ranges.append(_bounded(engine, column, operator, span))
    if not ranges:
        check_field(engine, name)
        raise UsageError(f"the field {name!r} has no {next(iter(spans))} to compare with {value!r}")
    if unread := engine.count(term("keys", NO_AMOUNT + shortened(name))):
        message = f"{name!r} is no plain number or ISO date in {unread:,} of the documents"
        warnings.warn(f"{message}, so the filter leaves those out", stacklevel=1)
    return any_of(ranges)


def _alike(engine: Engine, name: str, value: object) -> Iterator[Query]:
    """The other ways to write it: TRUE is true, 4.40 is 4.4, and a day has all its times."""
    if str(value).lower() in ("true", "false"):
        yield term("keys", field_key(name, str(value).lower()))
    for kind, span in spans_of(value).items():
        column = f"amounts.{_column(name, kind)}"
        if (kind == "date" or "." in str(value)) and engine.best(Query.exists_query(column), 1):
            yield all_of(_bounded(engine, column, ">=", span), _bounded(engine, column, "<=", span))


def _bounded(engine: Engine, column: str, operator: str, span: tuple[float, float]) -> Query:
    """On one side only: tantivy fails on a range from a whole number to a fraction."""
    bound = np.format_float_positional(span[operator in ("<=", ">")], trim="0")
    return engine.parse_query(f"{column}:{_BOUNDS[operator] % bound}")


def spans_of(value: object) -> dict[str, tuple[float, float]]:
    """The least and the greatest that a value stands for, as a number and as a time in UTC."""
    text, spans = value.isoformat() if isinstance(value, date) else str(value).strip(), {}
    if (
        len(text) < 40
        and (number := as_number(text)) is not None
        and not _THOUSANDS.fullmatch(text)
    ):
        spans["number"] = number, number
    if found := _DATE.fullmatch(text):
        year, month, day = (int(part or 1) for part in found.groups()[:3])
        with suppress(ValueError):
            first = datetime.fromisoformat(text) if found[4] else datetime(year, month, day)
            start = first.replace(tzinfo=first.tzinfo or UTC).timestamp()
            days = 1 if found[3] else monthrange(year, month)[1] if found[2] else 365 + isleap(year)
            spans["date"] = start, start if found[4] else start + days * _DAY - 1e-3
    return spans


def _column(name: str, kind: str) -> str:
    """A user's name could be read as syntax."""
    return f"{kind}{fingerprint(name.encode()):x}"
