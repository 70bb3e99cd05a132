import pytest

from jobs.runtime.cluster import logged_cause

LOST = "Application 1 failed 2 times due to ApplicationMaster for attempt 2 timed out."


@pytest.mark.parametrize("cause", [LOST, "bash: python3: command not found", "the job failed"])
def test_a_missing_optional_file_is_no_cause(cause):
    assert logged_cause([cause, "resource-types.xml not found", "Job not successful!"]) == cause
