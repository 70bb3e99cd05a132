import os
from concurrent.futures import ThreadPoolExecutor

from jobs.runtime.feed import PAUSE, Feed
from jobs.runtime.records import Key, RecordProtocol, extents


def test_a_busy_task_leaves_the_waiting_records_to_a_free_one(tmp_path):
    protocol, file = RecordProtocol(["input"]), tmp_path / "records"
    file.write_bytes(b"".join(protocol.write(Key("input", n), n) + b"\n" for n in range(9)))
    feed = Feed([[extent] for extent in extents([str(file)])], 2, PAUSE)

    def values(end):
        with open(end, "rb") as pipe:
            found = [protocol.read(line[:-1])[1] for line in pipe]
        return [value for value in found if value is not None]

    pipes = os.pipe(), os.pipe()
    with ThreadPoolExecutor(2) as threads:
        for task, (_, end) in enumerate(pipes):
            threads.submit(feed.send, task, os.fdopen(end, "wb"))
        free, busy = values(pipes[1][0]), values(pipes[0][0])
    assert len(busy) == 1
    assert sorted(free + busy) == [*range(9)]
    assert feed.share_sent() == 1
