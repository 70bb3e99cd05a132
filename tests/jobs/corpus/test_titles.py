import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from jobs.corpus.titles import NOT_A_REDIRECT, TitleList, follow_redirects


@given(st.lists(st.integers(0, 22), max_size=20) | st.just([*range(2, 20), NOT_A_REDIRECT]))
def test_chains_are_followed_and_loops_lead_nowhere(leads_to):
    """Title n has the key n + 1. Higher keys are titles outside the main namespace."""
    concepts = [n for n, target in enumerate(leads_to) if target == NOT_A_REDIRECT]

    def follow(title):
        for _ in leads_to:
            if title in concepts:
                return concepts.index(title)
            title = leads_to[title] - 1 if title < len(leads_to) else title
        return -1

    keys = np.arange(1, len(leads_to) + 1, dtype=np.uint64)
    titles = follow_redirects(TitleList(keys, np.array(leads_to, np.uint64)))
    assert titles.concepts.tolist() == [follow(n) for n in range(len(leads_to))]
