from collections import defaultdict
from itertools import groupby

import pytest

from jobs.runtime import bundles
from jobs.runtime.bundles import BUNDLES, keyed, unbundled
from jobs.runtime.records import Key, RecordProtocol


@pytest.mark.parametrize("partitions", [3, 2000])
def test_a_mappers_records_do_not_grow_with_the_partitions(partitions, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(bundles, "_IN_MEMORY", 100)
    protocol, expected = RecordProtocol(), defaultdict(list)
    lines = [protocol.write(Key("plain"), "as it is")]
    for mapper in range(3):
        pieces = [(number, (mapper, number)) for number in range(partitions)]
        lines += [protocol.write(*record) for record in keyed("counts", pieces)]
        for number, value in pieces:
            expected[Key("counts", number)].append(value)
    assert len(lines) == 1 + 3 * min(partitions, BUNDLES)
    groups = groupby(unbundled(map(protocol.read, sorted(lines))), lambda record: record[0])
    found = [(key, sorted(value for _, value in group)) for key, group in groups]
    assert sorted(found) == sorted((expected | {Key("plain"): ["as it is"]}).items())
