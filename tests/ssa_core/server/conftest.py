import pytest

from ssa_core.apps.search import Index
from tests.support.serving import served

MARKUP = '<img src=x onerror="window.hit=1"><b>bold</b>'
DOCUMENTS = [
    {"id": "sky", "title": "Sky", "text": "🚀 A comet and a lunar eclipse", "year": 2024},
    {"id": "mine", "title": MARKUP, "text": f"Molten zinc {MARKUP} in a furnace", "year": 2025},
    {"id": "food", "text": "مرحبا بالعالم grill the onion", "year": 2025},
]


@pytest.fixture(scope="package")
def index(named):
    return Index.of(named, DOCUMENTS)


@pytest.fixture(scope="package")
def url(named, index, tmp_path_factory):
    index.save(path := tmp_path_factory.mktemp("served") / "notes.index")
    with served(named.path, "--index", path) as (address, _):
        yield address
