import bz2
import io
import random

import pytest

from jobs.dumps import bz2_blocks
from jobs.dumps.bz2_blocks import Mark, marks_between, read_bz2_range

SEED = 1  # It gives marks at all eight shifts.
CONTENT = bytes(random.Random(SEED).choices(b"abcdefgh \n", k=2_400_000)) + b"z" * 3_000_000
PACKED = bz2.compress(CONTENT, 1)
MARKS = [*marks_between(io.BytesIO(PACKED), 0, None)]


def owned(packed, size):
    for start in range(0, len(packed), size):
        for xml, is_own, _ in read_bz2_range(io.BytesIO(packed), start, start + size):
            if not is_own:
                break
            yield xml


@pytest.mark.parametrize("size", [9_999, 130_000, 10**7])
def test_the_ranges_of_one_stream_give_its_content(size):
    assert {mark.bit % 8 for mark in MARKS} == {*range(8)}
    assert b"".join(owned(PACKED, size)) == CONTENT


def test_a_short_stream_and_then_long_ones():
    packed = bz2.compress(b"head") + bz2.compress(b"") + PACKED + PACKED
    assert b"".join(owned(packed, 300_000)) == b"head" + CONTENT * 2
    first = read_bz2_range(io.BytesIO(packed), 0, 100_000)
    assert sum(len(xml) for xml, is_own, _ in first if is_own) < len(CONTENT) / 10


@pytest.mark.parametrize("size", [9_999, 10**7])
@pytest.mark.parametrize("after_mark", [2, 7, 11, 30, 5000])
def test_a_damaged_block_or_mark_is_refused_by_its_place(size, after_mark):
    packed = bytearray(PACKED)
    packed[MARKS[3].bit // 8 + after_mark] ^= 0x10
    named = MARKS[2 if after_mark < 6 else 3].bit // 8
    with pytest.raises(OSError, match=f"block at byte {named:,}"):
        [*owned(bytes(packed), size)]


@pytest.mark.parametrize("size", [9_999, 10**7])
@pytest.mark.parametrize("is_end", [False, True])
def test_a_mark_that_stands_by_chance_changes_nothing(monkeypatch, size, is_end):
    """No test can wait for a real one, so the search is made to report one."""
    chance = Mark(MARKS[5].bit + 160_003, is_end)

    def with_chance(file, start, stop):
        return iter([m for m in sorted([*MARKS, chance]) if start <= m.bit < (stop or 1 << 60)])

    monkeypatch.setattr(bz2_blocks, "marks_between", with_chance)
    assert b"".join(owned(PACKED, size)) == CONTENT


def test_a_file_that_is_cut_gives_its_whole_blocks():
    found = []
    with pytest.raises(EOFError):
        found += owned(PACKED[: MARKS[4].bit // 8 + 100], 10**7)
    assert CONTENT.startswith(b"".join(found))
    assert 390_000 < len(b"".join(found)) < 410_000
