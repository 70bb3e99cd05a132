"""Measures what a command costs."""

import os
import re
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

BIN = Path(sys.executable).parent


class Cost(NamedTuple):
    cpu: float
    wall: float
    memory: int  # the peak bytes of the largest process, without the files that it maps
    disk: int  # the peak bytes in the watched folder
    own_cpu: float  # without its children's; known only if a folder is watched
    peaks: dict  # `memory` for the driver, and for each job's mappers and reducers


def size(folder):
    found = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):
                found += os.lstat(os.path.join(parent, name)).st_size
    return found


def role(folder):
    """Of a process, by the folder that it runs in."""
    task = re.search(r"/(\w+)\.[^/]*/step/\d+/(mapper|reducer)/", folder)
    return f"{task[1]}'s {task[2]}" if task else "the driver"


def cost(*command, watched=None, cores=None):
    """`cores` are the numbers of those that it may use."""
    started, peaks, disk, own = time.monotonic(), Counter(), 0, 0.0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL)
    if cores:
        process.cpu_affinity(cores)
    while not (ended := os.wait4(process.pid, os.WNOHANG if watched else 0))[0]:
        with suppress(psutil.Error):
            own = sum(process.cpu_times()[:2])
            for each in [process, *process.children(recursive=True)]:
                used, name = each.memory_info(), role(each.cwd())
                peaks[name] = max(peaks[name], used.rss - getattr(used, "shared", 0))
        disk = max(disk, size(watched))
        time.sleep(0.25)
    _, status, usage = ended
    if status:
        sys.exit(f"failed: {' '.join(map(str, command))}")
    cpu, memory = usage.ru_utime + usage.ru_stime, max(peaks.values(), default=0)
    return Cost(cpu, time.monotonic() - started, memory, disk, own, peaks)


def build(dump, model, cores=None, watch=True, flags=()):
    work = model.with_name(f"{model.name}.ssa-work") if watch else None
    return cost(BIN / "ssa-build", "-q", dump, "--model", model, *flags, watched=work, cores=cores)


def table(title, rows):
    print(f"\n| {title} | measured |\n| --- | --- |")
    for work, measured in rows:
        print(f"| {work} | {measured} |", flush=True)
