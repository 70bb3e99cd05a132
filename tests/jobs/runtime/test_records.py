import pickle

import pytest
import zstandard

from jobs.errors import BuildError
from jobs.runtime.records import decompressed


@pytest.mark.parametrize(
    ("module", "name"),
    [
        ("os", "getcwd"),
        ("builtins", "eval"),
        ("numpy", "load"),
        ("jobs.runtime.workspace", "Path"),
        ("jobs.runtime.workspace", "os.getcwd"),
        ("jobs.runtime.workspace", "Workspace"),
        ("jobs.runtime.records", "decompressed"),
        ("ssa_core.model", "load"),
    ],
)
def test_a_record_can_name_nothing_but_our_record_types(module, name):
    content = pickle.PROTO + b"\5" + f"c{module}\n{name}\n.".encode()
    with pytest.raises(BuildError, match="as none of ours does"):
        decompressed(zstandard.compress(content))
