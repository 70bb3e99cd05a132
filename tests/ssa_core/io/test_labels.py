import pytest

from ssa_core.io.collection import read_labels


def labels_of(tmp_path, *names):
    path = tmp_path / "examples.csv"
    path.write_text("label,example\n" + "".join(f"{name},a text\n" for name in names), "utf-8")
    return read_labels(path, "utf-8", False)


@pytest.mark.parametrize("other", ["cafe\u0301", "\uff43af\u00e9"])
def test_labels_that_are_one_in_unicode_are_joined(tmp_path, other):
    assert labels_of(tmp_path, "caf\u00e9", other) == {"caf\u00e9": ["a text", "a text"]}


@pytest.mark.parametrize("other", ["Sales", "sales."])
def test_labels_that_may_be_one_are_named(tmp_path, other):
    with pytest.warns(UserWarning, match="'sales' is written in several ways"):
        assert len(labels_of(tmp_path, "sales", other)) == 2
