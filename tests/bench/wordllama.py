"""The pretrained static embedding WordLlama, whose wheel holds its weights. It is only a peer."""

from functools import cache
from pathlib import Path

import numpy as np


@cache
def loaded():
    import wordllama

    return wordllama.WordLlama.load(
        cache_dir=Path(wordllama.__file__).parent, disable_download=True
    )


def embedded(texts):
    return loaded().embed([*texts], norm=True)


def by_cosine(embed):
    """A scorer of pairs."""
    return lambda pairs: np.vecdot(*map(embed, zip(*pairs, strict=True)))
