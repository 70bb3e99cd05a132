"""Runs first in every task on a cluster, as the packed environment's `sitecustomize`.

Any Python 3 must be able to run it, since its job is to report a node that is not fit for the task.
"""

import json
import os
import platform
import site
import sys
import traceback
from contextlib import suppress
from types import TracebackType

HERE = os.path.dirname(os.path.abspath(__file__))


def report(text: str) -> None:
    """Leaves the error on HDFS. A task's own log stays on its node, out of the driver's reach."""
    import runpy
    import ssl
    from urllib.parse import urlencode
    from urllib.request import HTTPSHandler, ProxyHandler, Request, build_opener

    sys.stderr.write(text)
    token = runpy.run_path(os.path.join(HERE, "ssa_tokens.py"))["delegation_token"]()
    who = urlencode({"delegation": token} if token else {"user.name": os.environ["SSA_USER"]})
    attempt = os.environ.get("mapreduce_task_attempt_id", "task")  # noqa: SIM112
    trust = ssl.create_default_context(cafile=os.environ.get("REQUESTS_CA_BUNDLE"))
    direct = build_opener(
        ProxyHandler({}), HTTPSHandler(context=trust)
    )  # A proxy would see the token.
    for folder in os.environ["SSA_ERRORS"].split(","):
        url = f"{folder}/{attempt}?{who}&op=CREATE&overwrite=true&noredirect=true"
        with suppress(OSError):  # The next name node may be the active one.
            with direct.open(Request(url, method="PUT"), timeout=30) as answer:
                data_node = json.load(answer)["Location"]
            headers = {"Content-Type": "application/octet-stream"}
            request = Request(data_node, text.encode(errors="replace"), headers, method="PUT")
            direct.open(request, timeout=30).close()
            return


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
