"""What commands print."""

import json
import math
import sys
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice
from typing import TypeVar

from ssa_core.io.terminal import one_line

Item = TypeVar("Item")


def progress(items: Iterable[Item], unit: str) -> Iterable[Item]:
    """Shows a bar on a terminal, once the work has taken a second."""
    if not sys.stderr.isatty():
        return items
    from tqdm import tqdm  # Slow to import.

    bar: Iterable[Item] = tqdm(items, unit=f" {unit}", delay=1, leave=False)
    return bar


def counted(batches: Iterable[list[Item]], unit: str) -> Iterator[list[Item]]:
    """As `progress`, for the items of batches."""
    ticks = iter(progress(count(), unit))
    for batch in batches:
        deque(islice(ticks, len(batch)), maxlen=0)
        yield batch


def print_json(facts: object) -> None:
    """JSON has no NaN, so a number that does not exist is null."""

    def plain(value: object) -> object:
        if isinstance(value, dict):
            return {name: plain(item) for name, item in value.items()}
        if isinstance(value, list | tuple):
            return [*map(plain, value)]
        return None if isinstance(value, float) and math.isnan(value) else value

    print(json.dumps(plain(facts), indent=2))


def records(ranked: Iterable[tuple[str, float]], *fields: str) -> list[dict[str, object]]:
    """Ranked pairs as JSON's objects, with these names for their two fields."""
    return [dict(zip(fields, item, strict=True)) for item in ranked]


def print_ranked(ranked: Iterable[tuple[str, float]]) -> None:
    """Prints a line for each: its number, and then its name."""
    for name, value in ranked:
        print(f"{value:.3f}  {one_line(name)}")


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """Rows as lines, in columns of even width."""
    rows = [[*map(one_line, row)] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
