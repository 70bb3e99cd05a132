import pytest
import semidbm
from hypothesis import given, settings
from hypothesis import strategies as st

from ssa_core.store.dbm import DbmReader, DbmWriter, fingerprint


def write_and_read_both_ways(folder, entries, shards):
    writer = DbmWriter(folder, shards)
    for key in sorted(entries, key=fingerprint):
        writer.add(key, entries[key])
    table = DbmReader(folder, writer.close())
    assert {key: bytes(value) for key, value in table.items()} == entries
    assert all(table.get(key) == value for key, value in entries.items())
    assert table.get(b"a key longer than any that is written") is None

    theirs = {}
    for shard in range(shards):
        database = semidbm.open(str(folder / f"{shard:03d}"), "r", verify_checksums=True)
        theirs |= {key: database[key] for key in database}
        database.close()
    assert theirs == entries


@settings(max_examples=40)
@given(st.dictionaries(st.binary(min_size=2, max_size=9), st.binary()), st.integers(1, 5))
def test_returns_what_was_written_and_agrees_with_semidbm(tmp_path_factory, entries, shards):
    write_and_read_both_ways(tmp_path_factory.mktemp("table"), entries, shards)


@pytest.mark.parametrize("file_size", [1_228_800, 2 * 1_228_800])
def test_sizes_that_semidbm_cannot_open_are_avoided(tmp_path, file_size):
    write_and_read_both_ways(tmp_path, {b"k": bytes(file_size - 21)}, 1)


def test_keys_out_of_order_are_refused(tmp_path):
    writer = DbmWriter(tmp_path, 2)
    first, second = sorted([b"a", b"b"], key=fingerprint)
    writer.add(second, b"")
    with pytest.raises(ValueError, match="order"):
        writer.add(first, b"")
