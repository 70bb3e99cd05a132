"""Runs first in every task on a cluster, as the packed environment's `sitecustomize`.

Any Python 3 must be able to run it, since its job is to report a node that is not fit for the task.
"""

import json
import os
import platform
import site
import sys
import traceback
from types import TracebackType

HERE = os.path.dirname(os.path.abspath(__file__))


def report(text: str) -> None:
    """Leaves the error on HDFS. A task's own log stays on its node, out of the driver's reach."""
    from urllib.request import Request, urlopen

    sys.stderr.write(text)
    folder, _, query = os.environ["SSA_ERRORS"].partition("?")
    attempt = os.environ.get("mapreduce_task_attempt_id", "task")  # noqa: SIM112
    url = f"{folder}/{attempt}?{query}&op=CREATE&overwrite=true&noredirect=true"
    with urlopen(Request(url, method="PUT"), timeout=30) as answer:
        data_node = json.load(answer)["Location"]
    urlopen(Request(data_node, text.encode(errors="replace"), method="PUT"), timeout=30).close()


def report_exception(kind: type, error: BaseException, trace: "TracebackType | None") -> None:
    """Stands in for `sys.excepthook`."""
    report("".join(traceback.format_exception(kind, error, trace)))


def check_interpreter() -> None:
    """Ends the task if the packed libraries were made for another Python or platform."""
    path = os.path.join(HERE, "made-for.json")
    if os.path.exists(path):
        with open(path) as file:
            made_for = json.load(file)
        found = [sys.implementation.cache_tag, sys.platform, platform.machine()]
        if found != made_for:
            try:
                report(
                    f"the node runs {' '.join(found)}, but the dependencies were packed for "
                    f"{' '.join(made_for)}: pass --python-bin, or --dependencies DIR\n"
                )
            finally:
                os._exit(1)


if __name__ == "sitecustomize":
    sys.excepthook = report_exception
    check_interpreter()
    site.addsitedir(HERE)  # setuptools provides distutils through a .pth file.
