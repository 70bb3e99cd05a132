import subprocess
import sys

import pytest

from tests.support.running import ROOT

TASK = """
import time
from jobs.runtime import job
job.REPORT_SECONDS = 1
class Slow(job.Job):
    def mapper_init(self):
        stop = time.monotonic() + 2.5
        while time.monotonic() < stop:
            {}
Slow(["--mapper"]).execute()
"""


@pytest.mark.parametrize(("doing", "reports"), [("pass", True), ("time.sleep(2.5)", False)])
def test_a_working_task_reports_and_a_hung_one_does_not(doing, reports):
    command = [sys.executable, "-c", TASK.format(doing)]
    task = subprocess.run(command, input=b"", capture_output=True, check=True, cwd=ROOT)
    assert (b"reporter:status:" in task.stderr) == reports
