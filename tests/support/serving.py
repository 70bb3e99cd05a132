"""Runs `ssa serve` on loopback, and a browser."""

import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

SSA = Path(sys.executable).with_name("ssa")
# Without these, Chromium calls its maker's hosts.
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@contextmanager
def served(model, *flags, env=None):
    """Gives the server's URL, without its last slash, and its process."""
    command = [SSA, "serve", "--port", "0", "--model", model, *flags]
    with subprocess.Popen(map(str, command), stdout=subprocess.PIPE, text=True, env=env) as process:
        try:
            line = process.stdout.readline()
            assert line.startswith("Serving http://"), line
            yield line.split()[1].rstrip("/"), process
        finally:
            process.terminate()


def chromium():
    """Its path, or None."""
    return next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )


@contextmanager
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium(), args=QUIET)
