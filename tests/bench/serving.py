"""The server on loopback, against a bare app of its framework and against the library.

python -m tests.bench.serving MODEL GOLD

It takes about three minutes. The clients are asyncio's streams, so that they cost little.
"""

import asyncio
import json
import subprocess
import sys
import time
from collections import Counter
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

import psutil
from fastapi import FastAPI

import ssa_core
from ssa_core.evaluation.ratings import read_ratings
from ssa_core.server.running import listening, url_of
from tests.bench.costs import table
from tests.bench.speed import seconds
from tests.support.serving import served

TURNS, TURN_SECONDS, CLIENTS, SOAK_SECONDS = 5, 4, 64, 60

bare_app = FastAPI()


@bare_app.post("/score")
async def bare_score():
    return {"scores": [0.5]}


@contextmanager
def bare():
    with listening("127.0.0.1", 0) as server:
        flags = "--fd", str(server.fileno()), "--log-level", "warning", "--no-access-log"
        command = sys.executable, "-m", "uvicorn", "tests.bench.serving:bare_app", *flags
        with subprocess.Popen(command, pass_fds=[server.fileno()]) as process:
            try:
                yield url_of(server)
            finally:
                process.terminate()


def request(route, **body):
    content = json.dumps(body).encode()
    head = f"POST /{route} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    return f"{head}Content-Length: {len(content)}\r\n\r\n".encode() + content


def load(url, requests, clients, duration):
    """The number of answers with each status, a second. Each client sends one request at least."""
    statuses, waiting = Counter(), cycle(requests)

    async def client():
        reader, writer = await asyncio.open_connection("127.0.0.1", urlsplit(url).port)
        while True:
            writer.write(next(waiting))
            head = await reader.readuntil(b"\r\n\r\n")
            await reader.readexactly(int(head.partition(b"content-length: ")[2].split()[0]))
            statuses[int(head[9:12])] += 1
            if time.perf_counter() > started + duration:
                return writer.close()

    async def all_clients():
        await asyncio.gather(*(client() for _ in range(clients)))

    started = time.perf_counter()
    asyncio.run(all_clients())
    return {status: n / (time.perf_counter() - started) for status, n in statuses.items()}


def measured(folder, gold):
    words, sentences = (
        read_ratings(gold / f"report/{n}.tsv").pairs for n in ("men-test", "stsb-test")
    )
    singles, model = [request("score", pairs=[pair]) for pair in words], ssa_core.load(folder)
    with served(folder) as (ours, process), bare() as theirs:
        turns = [
            [load(url, singles, 8, TURN_SECONDS)[200] for url in (ours, theirs)]
            for _ in range(TURNS + 1)
        ]
        ratio, rate = median(a / b for a, b in turns[1:]), median(a for a, _ in turns[1:])
        yield "single pairs against a bare app", f"{ratio:.0%} ({rate:,.0f} a second)"

        batch, sent = sentences[:1000], [request("score", pairs=sentences[:1000])]
        direct = lambda: seconds(lambda: model.score_many(batch, unknown="nan"))  # noqa: E731
        ratios = [load(ours, sent, 1, 0)[200] * direct() for _ in range(2 * TURNS)]
        yield "1,000 sentence pairs against `score_many`", f"{median(ratios[1:]):.0%}"

        mixed = [
            own
            for (a, b), pair in zip(sentences, words, strict=False)
            for own in (
                request("score", pairs=[pair]),
                request("score", pairs=[(a, b)]),
                request("explain", a=a, b=b),
                request("link", text=a),
                request("senses", name=pair[0]),
            )
        ][:2000]
        memory, answers = [], Counter()
        for _ in range(6):
            answers.update(load(ours, mixed, CLIENTS, SOAK_SECONDS / 6))
            used = psutil.Process(process.pid).memory_info()
            memory.append(f"{(used.rss - getattr(used, 'shared', 0)) / 1e6:.0f}")
        rates = ", ".join(
            f"{rate / 6:,.0f} a second of {status}" for status, rate in answers.items()
        )
        yield f"{CLIENTS} clients for a minute, on four routes", rates
        yield "the server's own memory, every ten seconds of that", f"{', '.join(memory)} MB"


if __name__ == "__main__":
    table("on loopback", measured(sys.argv[1], Path(sys.argv[2])))
