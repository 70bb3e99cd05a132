import bz2
import gzip
import random
import shutil
import ssl
import subprocess
import threading
from datetime import date

import pytest
import requests

import ssa_core
from jobs.dumps.download.cache import fetch
from jobs.dumps.download.listing import newest_release
from jobs.dumps.download.server import Server
from jobs.sizing import size_and_words
from ssa_core.errors import DownloadError
from tests.support import dumps
from tests.support.mirror import Mirror
from tests.support.running import build

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:the dump of .* days old")]

CONTENT = random.Random(0).randbytes(300_000)


@pytest.fixture
def mirror():
    with Mirror() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def fetched(mirror, tmp_path):
    def run(wiki="testwiki", layouts=()):
        server = Server(mirror.url, "me@example.org")
        release = newest_release(server, wiki, layouts)
        (path,) = fetch(server, release, tmp_path / release.date)
        return path.read_bytes()

    return run


def dump_requests(mirror):
    return [headers for path, headers in mirror.requests if path.endswith(".bz2")]


def test_a_wiki_is_fetched_and_built(mirror, dump, model, tmp_path):
    mirror.add_dump("20260101", dump.read_bytes())
    flags = "--wiki", "testwiki", "--mirror", mirror.url, "--cache-dir", tmp_path / "cache"
    assert build(*flags, "--model", tmp_path / "m") == 0
    assert ssa_core.load(tmp_path / "m").manifest.counts == model.manifest.counts


def test_the_newest_finished_dump_of_either_layout_wins(mirror, fetched):
    mirror.add_dump("20260101", b"old")
    mirror.add_dump("20260201", b"finished")
    mirror.add_dump("20260401", b"running", status="in-progress")
    assert fetched() == b"finished"
    mirror.add_export("2026-03-01", b"exported")
    assert fetched() == b"exported"
    assert fetched(layouts=["dumps"]) == b"finished"


def test_a_stopped_build_goes_on_with_the_dump_that_it_began(mirror, dump, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    mirror.add_dump("20260101", dump.read_bytes())
    flags = "--wiki", "testwiki", "--mirror", mirror.url, "--cache-dir", tmp_path / "cache"
    with monkeypatch.context() as patch:
        patch.setattr("jobs.build.count", interrupt)
        assert build(*flags, "--model", tmp_path / "m") == 130
    mirror.add_dump("20260201", b"newer, and no dump")
    mirror.requests.clear()
    assert build(*flags, "--model", tmp_path / "m") == 0
    assert not dump_requests(mirror)
    assert {path.name for path in tmp_path.iterdir()} == {"cache", "m"}

    assert build(*flags, "--model", tmp_path / "m") == 1
    assert (tmp_path / "cache/testwiki/20260201").is_dir()
    assert not [*tmp_path.glob("m.ssa-work/*")]


@pytest.mark.parametrize("table", ["same date", "older", "none", "gone"])
def test_the_wikis_ids_are_fetched_if_they_can_be(mirror, tmp_path, capsys, table):
    pages = [dumps.page("Tiger", "The tiger hunts its prey. " * 9, number=7)]
    mirror.add_export("2026-02-01", bz2.compress(dumps.xml(pages, database="testwiki")))
    dates = {"none": [], "older": ["20260101"]}.get(table, ["20260201", "20260220"])
    for day in dates:
        content = gzip.compress(dumps.page_props([(7, "wikibase_item", f"Q{day}")]))
        mirror.gone += (mirror.add_page_props(day, content),) * (table == "gone")
    flags = "--wiki", "testwiki", "--mirror", mirror.url, "--cache-dir", tmp_path / "cache"
    assert build(*flags, "--model", tmp_path / "m") == 0
    expected = None if table in ("none", "gone") else f"Q{dates[0]}"
    assert ssa_core.load(tmp_path / "m").concept("Tiger").wikidata == expected
    assert ("will have no Wikidata ids" in capsys.readouterr().err) == (expected is None)


def test_a_release_that_is_gone_gives_way_to_an_older_one(mirror, fetched):
    mirror.add_dump("20260101", b"older")
    mirror.gone = (mirror.add_dump("20260201", b"gone"),)
    with pytest.warns(UserWarning, match="testwiki/20260201 are gone"):
        assert fetched() == b"older"


@pytest.mark.filterwarnings("ignore:files of .* are gone")
@pytest.mark.parametrize("gone", ["/testwiki/", "/testwiki/20260201/testwiki"])
def test_a_layout_that_is_gone_gives_way_to_the_other(mirror, fetched, gone):
    mirror.add_dump("20260201", b"dumped")
    mirror.add_export("2026-01-01", b"exported")
    mirror.gone = (gone,)
    assert fetched() == b"exported"


def test_a_dump_that_the_disk_cannot_hold_is_not_begun(mirror, fetched, tmp_path, monkeypatch):
    mirror.add_export("2026-01-01", CONTENT)  # Its listing has no sizes.
    small = shutil.disk_usage(tmp_path)._replace(free=len(CONTENT) - 1)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: small)
    with pytest.raises(DownloadError, match=r"needs 300kB more, .* free: make room"):
        fetched()
    assert not dump_requests(mirror)


def test_the_cache_spares_a_second_download_and_the_agent_is_named(mirror, fetched):
    mirror.add_dump("20260101", CONTENT)
    assert fetched() == fetched() == CONTENT
    (request,) = dump_requests(mirror)
    assert "salient-semantic-analysis-bot/" in request["User-Agent"]
    assert "(me@example.org)" in request["User-Agent"]


@pytest.mark.parametrize("ranges", [True, False])
def test_a_broken_transfer_goes_on(mirror, fetched, ranges):
    mirror.add_dump("20260101", CONTENT)
    mirror.faults, mirror.ranges = [503, "cut"], ranges
    assert fetched() == CONTENT
    assert dump_requests(mirror)[-1]["Range"] not in (None, "bytes=0-")


def test_a_wrong_checksum_leaves_no_dump(mirror, fetched, tmp_path):
    mirror.files[mirror.add_dump("20260101", CONTENT)] = CONTENT[::-1]
    with pytest.raises(DownloadError, match="fails its sha1 checksum"):
        fetched()
    assert not [*tmp_path.rglob("*.bz2*")]


def test_an_unknown_wiki_and_a_refusal_say_what_to_do(mirror, fetched):
    mirror.add_dump("20260101", CONTENT)
    with pytest.raises(DownloadError, match="no finished dump of 'test'"):
        fetched("test")
    mirror.faults = [403, 403]
    with pytest.raises(DownloadError, match="pass --contact"):
        fetched()


@pytest.mark.filterwarnings("ignore:.* passed over")
@pytest.mark.parametrize("closed", ["/testwiki/", "/testwiki/20260201/dumpstatus", None])
def test_a_closed_or_half_written_layout_gives_way_to_an_export(mirror, fetched, closed):
    mirror.add_dump("20260201", b"dumped")
    mirror.add_export("2026-01-01", b"exported")
    mirror.files["/testwiki/20260201/dumpstatus.json"] = b'{"jobs": {"artic'
    mirror.closed = (closed,) if closed else ()
    assert fetched() == b"exported"


def test_a_refusal_of_everything_is_told(mirror, fetched):
    mirror.closed = ("/",)
    with pytest.raises(DownloadError, match="403"):
        fetched()


def test_a_file_that_is_published_again_is_fetched_again(mirror, fetched, dump, tmp_path):
    path = mirror.add_dump("20260101", CONTENT)
    assert fetched() == CONTENT
    mirror.add_dump("20260101", CONTENT[::-1])
    assert fetched() == CONTENT[::-1]
    mirror.files[path] = dump.read_bytes()  # It has changed, and its listing not yet.
    flags = "--wiki", "testwiki", "--mirror", mirror.url, "--cache-dir", tmp_path / "cache"
    assert build(*flags, "--model", tmp_path / "m") == 1
    mirror.add_dump("20260101", dump.read_bytes())
    assert build(*flags, "--model", tmp_path / "m") == 0


@pytest.mark.parametrize(("pause", "said"), [("0", "429.*fewer requests"), ("3600", "60 minutes")])
def test_a_server_that_wants_a_pause_is_quoted(mirror, fetched, monkeypatch, pause, said):
    monkeypatch.setattr("time.sleep", lambda _: None)
    mirror.add_dump("20260101", CONTENT)
    mirror.faults, mirror.retry_after = [429] * 9, pause
    with pytest.raises(DownloadError, match=said):
        fetched()


@pytest.mark.filterwarnings("error")
def test_an_old_dump_gets_a_warning(mirror, fetched):
    mirror.add_dump("20250101", b"old")
    with pytest.warns(UserWarning, match="20250101 is .* days old"):
        fetched()
    mirror.add_dump(f"{date.today():%Y%m%d}", b"new")
    assert fetched() == b"new"


def test_the_builds_disk_is_checked_before_the_download(mirror, tmp_path, monkeypatch, capsys):
    mirror.add_dump("20260101", CONTENT)
    small = shutil.disk_usage(tmp_path)._replace(free=10 * len(CONTENT))
    monkeypatch.setattr(shutil, "disk_usage", lambda _: small)
    flags = "--wiki", "testwiki", "--mirror", mirror.url, "--cache-dir", tmp_path / "cache"
    assert build(*flags, "--model", tmp_path / "m") == 1
    assert ("the build needs" in capsys.readouterr().err, dump_requests(mirror)) == (True, [])


def test_an_export_has_fewer_words_of_articles_than_its_size_suggests(mirror):
    mirror.add_dump("20260101", CONTENT)
    mirror.add_export("2026-01-01", CONTENT)
    releases = (newest_release(Server(mirror.url), "testwiki", [n]) for n in ("dumps", "exports"))
    dumped, exported = (size_and_words([], release)[1] for release in releases)
    assert dumped / exported == pytest.approx(1.8)


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs the program openssl")
def test_a_clusters_authority_does_not_hide_the_public_ones(tmp_path, monkeypatch):
    for name in "public", "cluster":
        command = f"openssl req -x509 -newkey rsa:2048 -nodes -subj /CN={name} -out {name}.pem"
        more = f"-keyout {name}.key -addext subjectAltName=IP:127.0.0.1"
        subprocess.run(f"{command} {more}".split(), cwd=tmp_path, check=True, capture_output=True)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(tmp_path / "public.pem", tmp_path / "public.key")
    monkeypatch.setattr("time.sleep", lambda _: None)
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "cluster.pem"))
    with Mirror() as mirror:
        mirror.socket = context.wrap_socket(mirror.socket, server_side=True)
        mirror.files["/a"], url = b"listed", mirror.url.replace("http", "https")
        threading.Thread(target=mirror.serve_forever, args=[0.01], daemon=True).start()
        with pytest.raises(DownloadError, match="SSLError"):
            Server(url).client.get(f"{url}/a").__enter__()
        monkeypatch.setattr(requests.utils, "DEFAULT_CA_BUNDLE_PATH", str(tmp_path / "public.pem"))
        assert Server(url).text("a") == "listed"
        mirror.shutdown()
