import random
from dataclasses import replace

import pytest

import ssa_core
from ssa_core.linking.weights import FEATURES, PROBABILITY, Weights
from tests.support.reference_linker import Linker
from tests.support.wikis import FIELDS, STOP, TOPICS

PIECES = {
    "named": [
        *" ".join(FIELDS).split()[::3],
        "Mercury",
        "mercury",
        "hot dogs",
        "The Who",
        "Venus",
        "zinc",
    ],
    "model": [*" ".join(TOPICS.values()).split()[:16], "tigers", "lions", "Whale", "Ocean"],
}


@pytest.mark.parametrize("name", PIECES)
def test_the_arrays_give_what_the_plain_linker_does(name, request):
    draw, model = random.Random(1), ssa_core.load(request.getfixturevalue(name).path)
    # No weight is 0 here, so that every feature counts.
    defaults = Weights.of({}).table()
    weights = {
        own: [w + draw.uniform(-0.2, 0.2) for w in defaults[own]]
        for own in (*FEATURES, PROBABILITY)
    }
    model.store.manifest, mentions = replace(model.manifest, linker=weights), 0
    for _ in range(40):
        pieces = draw.choices([*PIECES[name] * 2, *STOP, "x,", "x."], k=draw.randrange(1, 45))
        # Two capitals side by side would be a person's name.
        text = " ".join(own + " of" * own[0].isupper() for own in pieces)
        ours, expected = model.link(text, threshold=0), [*Linker(model, text).link()]
        assert [own[:3] for own in ours] == [own[:3] for own in expected]
        assert [own.score for own in ours] == pytest.approx([own[3] for own in expected], abs=1e-4)
        mentions += len(ours)
    assert mentions > 100
