"""Runs the commands, and reads what they wrote."""

import os
import subprocess
import sys
from pathlib import Path

import ssa_core
from jobs.cli.build import main

ROOT = Path(__file__).parents[2]


def build(*args):
    """`ssa-build` in this process, on the inline runner. Returns the exit code."""
    return main(["-r", "inline", "--no-conf", *map(str, args)])


def built(dump, *args):
    folder = dump.parent / f"{dump.name}.model"
    assert build(dump, "--model", folder, *args) == 0
    return ssa_core.load(folder)


def script(name, *args, env=(), **options):
    """Runs a file of jobs/ as a user would."""
    command = [sys.executable, ROOT / "jobs" / name, *map(str, args)]
    return subprocess.run(
        command, env=os.environ | dict(env), capture_output=True, text=True, check=False, **options
    )


def tables(folder):
    """Every key and value of a model."""
    stored = ssa_core.load(folder).store.tables
    return {name: {k: bytes(v) for k, v in table.items()} for name, table in stored.items()}


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
