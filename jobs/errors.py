"""Why a build stops."""

from ssa_core.errors import SSAError


class DumpError(SSAError):
    """A dump is refused. The message names the file and the cause."""


class BuildError(SSAError):
    """A stage could not run or finish."""
