"""Reads HDFS's delegation token from one of Hadoop's files of credentials.

On a cluster with Kerberos, YARN gives each task such a file, and renews and cancels its tokens. The
driver fetches one of its own. So a token is never an argument, a setting or part of a job.
`task_start.py` uses this too, so any Python 3 must be able to run it.
"""

import base64
import io
import os

OWN_FILE = "SSA_HDFS_TOKEN_FILE"  # Under Hadoop's name, `hadoop jar` would hand it to YARN.

_HEADER, _KIND = b"HDTS\0", b"HDFS_DELEGATION_TOKEN"


def delegation_token() -> str:
    """As WebHDFS takes it, or "" if this process has none."""
    path = os.environ.get(OWN_FILE) or os.environ.get("HADOOP_TOKEN_FILE_LOCATION")
    if not path or not os.path.exists(path):
        return ""
    with open(path, "rb") as file:
        content = file.read()
    stream = io.BytesIO(content)
    for _ in range(_number(stream) if stream.read(len(_HEADER)) == _HEADER else 0):
        stream.read(_number(stream))  # its alias
        start = stream.tell()
        _, _, kind, _ = (stream.read(_number(stream)) for _ in range(4))
        if kind == _KIND:
            return base64.urlsafe_b64encode(content[start : stream.tell()]).decode().rstrip("=")
    return ""


def _number(stream: io.BytesIO) -> int:
    """One of Hadoop's numbers of variable length, which is not negative."""
    first = int.from_bytes(stream.read(1), "big", signed=True)
    return first if first >= -112 else int.from_bytes(stream.read(-112 - first), "big")
