import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jobs.corpus import keys
from jobs.corpus.counts import Counts
from jobs.corpus.keys import Cells, Channel
from jobs.errors import BuildError
from ssa_core.text.language import Language
from tests.support import dumps
from tests.support.running import build

LAYOUTS = {
    Channel.NEAR: [keys.WIDE_WORD, keys.WIDE_COLUMN, keys.KIND],
    Channel.USAGE: [keys.NARROW_WORD, keys.NARROW_COLUMN],
}
FIELDS = {name: field for name, field in vars(keys).items() if isinstance(field, keys.Field)}


@pytest.mark.parametrize("channel", LAYOUTS)
@given(data=st.data())
def test_values_up_to_each_limit_come_back(channel, data):
    values = [
        data.draw(st.integers(0, f.limit - 1) | st.just(f.limit - 1)) for f in LAYOUTS[channel]
    ]
    key = channel.base
    for field, value in zip(LAYOUTS[channel], values, strict=True):
        key |= field.pack(np.array([value]))
    cells = Cells.of(Counts(key.view(np.uint64), np.array([7])), channel)
    assert [column.item() for column in cells] == [*values, *[0] * channel.narrow, 7]


@pytest.mark.parametrize("field", FIELDS.values(), ids=FIELDS)
def test_a_value_over_the_limit_is_refused(field):
    assert field.pack(np.array([-1, 1])).tolist() == [-1, 1 << field.shift]
    with pytest.raises(BuildError, match=f"over the limit of {field.limit:,}"):
        field.pack(np.array([0, field.limit]))


def test_more_stop_words_than_the_columns_hold_stop_the_build(tmp_path, monkeypatch, capsys):
    words = [f"w{n}" for n in range(16_400)]
    monkeypatch.setattr(Language, "named", lambda code: Language(code, False, stop_words=words))
    dump = dumps.write(tmp_path / "d", dumps.xml({"A": " ".join(words) + " [[car]]" * 50}))
    assert build(dump, "--model", tmp_path / "m") == 1
    assert "over the limit of 32,767: shorten the stop list" in capsys.readouterr().err
