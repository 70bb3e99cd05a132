import os
from pathlib import Path

import pytest
from hypothesis import settings

import ssa_core
from jobs.cli.bridge import main
from tests.support import dumps
from tests.support.running import built, script
from tests.support.wikis import foreign_wiki, lexicon, made_up_wiki, wiki_of_names

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def no_default_model(monkeypatch):
    monkeypatch.delenv("SSA_MODEL", raising=False)


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """Old models are converted into the cache, and no test may touch the user's."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(scope="session")
def data():
    """The folder of real dumps and ratings, which the project may not hold."""
    if not os.environ.get("SSA_DATA"):
        pytest.skip("set $SSA_DATA to a folder with dumps/, corpora/ and gold/")
    return Path(os.environ["SSA_DATA"])


@pytest.fixture(scope="session")
def large_model(data, tmp_path_factory):
    """The model of 21,000 English articles. It takes minutes, so its tests are marked `large`."""
    dump, folder = data / "corpora/enwiki-large-multistream.xml.bz2", tmp_path_factory.mktemp("en")
    result = script("mapper_reducer.py", dump, "--model", folder / "model")
    assert result.returncode == 0, result.stderr
    return ssa_core.load(folder / "model")


@pytest.fixture(scope="session")
def pages():
    return made_up_wiki()


@pytest.fixture(scope="session")
def dump(pages, tmp_path_factory):
    return dumps.write(tmp_path_factory.mktemp("dump") / "wiki.xml.bz2", dumps.multistream(pages))


@pytest.fixture(scope="session")
def model_folder(dump, tmp_path_factory):
    """The made-up wiki's model, built as a user would build it. Tests must not change it."""
    folder = tmp_path_factory.mktemp("model") / "made-up"
    result = script("mapper_reducer.py", "-r", "local", dump, "--model", folder)
    assert result.returncode == 0, result.stderr
    return folder


@pytest.fixture(scope="session")
def model(model_folder):
    return ssa_core.load(model_folder)


@pytest.fixture(scope="session")
def named(tmp_path_factory):
    """The model of a made-up wiki with names and ambiguous words. Tests must not change it."""
    site = "<base>https://wiki.example/wiki/Main_Page</base><case>"
    content = dumps.xml(wiki_of_names()).replace(b"<case>", site.encode())
    return built(dumps.write(tmp_path_factory.mktemp("names") / "names.xml", content))


@pytest.fixture(scope="session")
def foreign_dump(tmp_path_factory):
    """A wiki in the made-up language "xx". Page ids count from 1."""
    numbered = enumerate(foreign_wiki().items(), 1)
    content = dumps.xml([dumps.page(*page, number=n) for n, page in numbered], language="xx")
    return dumps.write(tmp_path_factory.mktemp("foreign") / "xx.xml", content)


@pytest.fixture(scope="session")
def foreign_model(foreign_dump):
    return built(foreign_dump)


@pytest.fixture(scope="session")
def lexicon_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("lexicon") / "en-xx.tsv"
    path.write_text("".join(f"{a}\t{b}\n" for a, b in lexicon()))
    return path


@pytest.fixture(scope="session")
def bridge(model, foreign_model):
    """`ssa-bridge` of the two made-up wikis, into a folder. Returns the exit code."""

    def run(folder, *args, models=(model, foreign_model), runner="inline"):
        flags = *(m.path for m in models), "--model", folder, "--no-conf", "-r", runner, *args
        return main([*map(str, flags)])

    return run
