"""mrjob's file operations on HDFS, without the five starts of Java that they cost each job."""

from mrjob.fs.composite import CompositeFilesystem
from mrjob.fs.hadoop import HadoopFilesystem
from mrjob.fs.local import LocalFilesystem

from .hadoop_client import HadoopClient


def filesystem(client: HadoopClient) -> CompositeFilesystem:
    """For a HadoopJobRunner. Shared by several, it asks for Hadoop's version once."""
    both = CompositeFilesystem()
    both.add_fs("hadoop", _ByWebHdfs(client))
    both.add_fs("local", LocalFilesystem())
    return both


class _ByWebHdfs(HadoopFilesystem):
    """mrjob changes only the job's own scratch folder, which is on this cluster."""

    def __init__(self, client: HadoopClient) -> None:
        super().__init__(client.command)
        self._client = client

    def mkdir(self, path: str) -> None:
        self._client.file(path).make_folder()

    def put(self, src: str, path: str) -> None:
        with open(src, "rb") as content:
            self._client.file(path).write(content)

    def rm(self, path_glob: str) -> None:
        self._client.file(path_glob).remove()
