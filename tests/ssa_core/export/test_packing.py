import hashlib
import io
import json
import os
import pickle
import random
import shutil
import subprocess
import threading
import zipfile
from dataclasses import replace

import numpy as np
import pytest
import zstandard
from scipy.stats import pearsonr

import ssa_core
from ssa_core.cli import main
from ssa_core.export.packing import write_pack
from ssa_core.store.codecs import LINES, Fields
from ssa_core.store.credit import credit_and_licence
from ssa_core.store.manifest import Input
from ssa_core.store.planes import read_records, write_records
from ssa_core.store.writer import tables_folder_name
from tests.ssa_core.store.test_format_1 import FORMAT_1
from tests.support.mirror import Mirror
from tests.support.running import ROOT, build, files, tables
from tests.support.wikis import FIELDS, foreign

TERMS = {"credit": "Made up.", "licence": "CC0", "allow_private": True}
WORDS = [word for words in FIELDS for word in words.split()[:4]]


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="module")
def pack(named, tmp_path_factory):
    write_pack(named, path := tmp_path_factory.mktemp("pack") / "names.ssa", **TERMS)
    return path


@pytest.fixture
def mirror():
    with Mirror() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_a_whole_pack_is_the_same_model(named, pack, tmp_path):
    assert tables(pack) == tables(named.path)
    assert pack.stat().st_size < named.manifest.size
    loaded = pickle.loads(pickle.dumps(ssa_core.load(pack)))
    assert loaded.score("zinc", "acid", "ssa-n") == named.score("zinc", "acid", "ssa-n")
    assert ssa_core.score("zinc", "acid", str(pack)) == named.score("zinc", "acid")
    write_pack(loaded, tmp_path / "again.ssa", allow_private=True)
    assert (tmp_path / "again.ssa").read_bytes() == pack.read_bytes()


@pytest.mark.parametrize("name", ["format-1", "format-1-bridge"])
def test_format_1_is_packed_whole_or_refused(name, tmp_path):
    old = ssa_core.load(FORMAT_1.with_name(name))
    write_pack(old, tmp_path / "old.ssa", **TERMS)
    assert tables(tmp_path / "old.ssa") == tables(old.path)
    with pytest.raises(ssa_core.ModelError, match="only be packed whole"):
        write_pack(old, tmp_path / "old.ssa", max_mb=0.001, **TERMS)


@pytest.mark.parametrize("share", [0.7, 0.4, 0.25])
def test_a_shrunk_pack_fits_and_does_all_that_the_default_measure_does(
    named, pack, tmp_path, share
):
    room = share * pack.stat().st_size
    write_pack(named, path := tmp_path / "small.ssa", max_mb=room / 1e6, **TERMS)
    assert 0.7 * room < path.stat().st_size <= room
    small = ssa_core.load(path)
    small.store.verify()
    known = [word for word in WORDS if word in small]
    ours, theirs = (own.matrix(known)[np.triu_indices(len(known), 1)] for own in (small, named))
    assert len(known) > 8
    assert pearsonr(ours, theirs)[0] > 0.9
    assert [sense.title for sense in small.senses("mercury")] == [
        t for t, _ in named.senses("mercury")
    ]
    assert [m.title for m in small.link("The Space Flight Agency saw Venus.")] == [
        "Space Flight Agency",
        "Venus",
    ]
    assert small.neighbors(known[0])
    assert small.explain("Milky Way", "Venus").concepts
    with pytest.raises(ssa_core.UsageError, match="shrunk"):
        small.score("orbit", "comet", "ssa-n")
    assert [*tmp_path.glob("*.ssa")] == [path]


def test_a_shrunk_bridge_keeps_both_languages(bridge, lexicon_file, tmp_path):
    assert bridge(tmp_path / "bridge", "--lexicon", lexicon_file) == 0
    write_pack(both := ssa_core.load(tmp_path / "bridge"), path := tmp_path / "b.ssa", **TERMS)
    write_pack(both, path, max_mb=0.7 * path.stat().st_size / 1e6, **TERMS)
    small = ssa_core.load(path)
    assert small.manifest.shrunk
    assert small.score("tiger", foreign("lion")) > 2 * small.score("tiger", foreign("engine"))
    assert small.neighbors("tiger")


def test_documents_can_be_linked_by_a_shrunk_pack(named, pack, tmp_path):
    write_pack(named, path := tmp_path / "s.ssa", max_mb=pack.stat().st_size * 0.7e-6, **TERMS)
    (tmp_path / "notes.txt").write_text("A probe saw Venus and the Milky Way.\n" * 20)
    assert build(tmp_path / "notes.txt", "--concepts-from", path, "--model", tmp_path / "m") == 0
    assert ssa_core.load(tmp_path / "m").senses("Venus")
    assert ssa_core.load(tmp_path / "m").manifest.settings["concepts_from"] == "s.ssa"


@pytest.mark.parametrize(
    ("size", "cause"), [(0.0001, "allow it 0.0"), (0, "more than 0"), (np.nan, "nan")]
)
def test_an_impossible_size_is_refused_and_the_old_file_stays(named, pack, tmp_path, size, cause):
    (path := tmp_path / "old.ssa").write_bytes(pack.read_bytes())
    with pytest.raises(ssa_core.UsageError, match=cause):
        write_pack(named, path, max_mb=size, **TERMS)
    assert files(tmp_path) == {path: pack.read_bytes()}


def test_no_other_kind_of_file_is_replaced(named, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(ssa_core.FileError, match="not a pack"):
        write_pack(named, tmp_path / "notes.txt", **TERMS)


def test_wikipedias_credit_is_known_and_any_other_is_asked_for(named, tmp_path, capsys):
    with pytest.warns(UserWarning, match="--licence"):
        assert write_pack(named, tmp_path / "a.ssa", allow_private=True).licence == ""
    model, inputs = ssa_core.load(named.path), [Input("frwiki.xml", 1)]
    url = "https://fr.wikipedia.org/wiki/"
    model.store.manifest = replace(model.manifest, sites=(url,), inputs=inputs)
    write_pack(model, tmp_path / "a.ssa")
    assert main(["info", "--model", str(tmp_path / "a.ssa")]) == 0
    for said in (
        capsys.readouterr().out,
        zipfile.ZipFile(tmp_path / "a.ssa").read("CREDIT.txt").decode(),
    ):
        assert all(part in said for part in ("contributors", "fr.wikipedia.org", "CC BY-SA 4.0"))


def test_the_commands(named, tmp_path, capsys):
    path, flags = (
        str(tmp_path / "a.ssa"),
        ["--allow-private", "--licence", "CC0", "--model", str(named.path)],
    )
    assert main(["pack", path, *flags]) == 0
    digest, name = capsys.readouterr().out.split()
    assert (digest, name) == (hashlib.sha256((tmp_path / "a.ssa").read_bytes()).hexdigest(), path)
    assert main(["verify", "--model", f"{path}#sha256={digest.upper()}"]) == 0
    assert main(["verify", "--model", f"{path}#sha256={'0' * 64}"]) == 1
    assert main(["verify", "--model", f"{path}#sha256=abc"]) == 2
    assert main(["tune", "--reset", "--model", path]) == 2
    assert main(["import", path, "--model", str(tmp_path / "folder")]) == 0
    small = str(tmp_path / "small.ssa")
    assert main(["pack", small, "--allow-private", "--max-mb", "0.05", "--model", path]) == 0
    assert main(["import", small, "--model", str(tmp_path / "folder")]) == 2
    assert main(["pack", path, "--allow-private", "--max-mb", "0.05", "--model", path]) == 2
    assert tables(tmp_path / "folder") == tables(path) == tables(named.path)


def test_any_damage_is_refused_though_a_sound_copy_is_cached(pack, tmp_path):
    sound, rng = pack.read_bytes(), random.Random(0)
    expected, refused = tables(pack), 0
    places = [
        *rng.sample(range(len(sound)), 30),
        *rng.sample(range(len(sound) - 900, len(sound)), 60),
    ]
    damaged = [
        sound[:n] + bytes([sound[n] ^ 1 << rng.randrange(8)]) + sound[n + 1 :] for n in places
    ]
    for number, content in enumerate([*damaged, *(sound[:n] for n in (0, 50, 5000, -1))]):
        (path := tmp_path / f"{number}.ssa").write_bytes(content)
        try:
            assert tables(path) == expected  # A zip's dates and the like do not matter.
        except ssa_core.ModelError:
            refused += 1
    assert refused > 45


def forged(pack, path, change):
    """A pack whose checksums are right, as its maker can always see to."""
    with zipfile.ZipFile(pack) as archive:
        members = {name: archive.read(name) for name in archive.namelist()[:-1]}
    manifest = change(ssa_core.load(pack).manifest, members)
    members["manifest.json"] = manifest.to_json().encode()
    sums = "".join(f"{hashlib.sha256(own).hexdigest()}  {name}\n" for name, own in members.items())
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (members | {"SHA256SUMS": sums}).items():
            archive.writestr(name, content)
    return path


def with_table(manifest, name, **changes):
    own = {**manifest.tables, name: replace(manifest.tables["words"], **changes)}
    return replace(manifest, tables=own, tables_folder=tables_folder_name(own))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda m, _: replace(m, tables_folder="../../../outside"), "misnamed"),
        (lambda m, _: with_table(m, "../../../outside"), "no table"),
        (lambda m, members: members.update({"../../outside": b"x"}) or m, "just what"),
        (lambda m, _: with_table(m, "words", shard_sizes=[100]), "larger than"),
        (lambda m, _: with_table(m, "words", shard_sizes=[10**17]), "too large"),
        (lambda m, _: with_table(m, "common", keys=-(10**12)), "impossible"),
        (lambda m, _: with_table(m, "words", shard_sizes=[8] * 5000), "5,000 shards"),
        (lambda m, members: members.update({"words.table": members["esa.table"]}) or m, "damaged"),
        (lambda m, _: replace(m, format=99), "upgrade"),
    ],
)
def test_a_pack_that_is_not_as_we_write_them_leaves_nothing(pack, tmp_path, change, cause):
    path = forged(pack, tmp_path / "strange.ssa", change)
    before = files(tmp_path)
    with pytest.raises(ssa_core.ModelError, match=cause):
        ssa_core.load(path)
    assert files(tmp_path) == before


def test_a_disk_that_is_too_small_is_said_to_be(pack, mirror, monkeypatch, cache):
    mirror.files["/m.ssa"], size = pack.read_bytes(), pack.stat().st_size
    full = shutil.disk_usage(pack)._replace(free=size)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: full)
    for source in (pack, f"{mirror.url}/m.ssa"):
        with pytest.raises(ssa_core.ModelError, match="make room"):
            ssa_core.load(source)
    assert not files(cache)


def test_a_cache_that_has_lost_files_is_filled_again(pack, named):
    next(ssa_core.load(pack).path.rglob("index")).unlink()
    assert tables(pack) == tables(named.path)


def test_titles_cannot_unpack_without_bound():
    with pytest.raises(ValueError, match="too long"):
        LINES.decode(memoryview(zstandard.compress(bytes(20 << 20))))


@pytest.mark.parametrize(
    "changes",
    [
        {"settings": {"concepts_from": "small.ssa"}},
        {"inputs": [Input("enwiki-latest.xml", 1), Input("company-wiki.xml", 1)]},
    ],
)
def test_other_text_is_not_put_under_wikipedias_licence(named, changes):
    manifest = replace(
        named.manifest, sites=(), article_url="https://en.wikipedia.org/wiki/", **changes
    )
    credit, licence = credit_and_licence(manifest)
    assert ("in part" in credit, licence) == (True, "")


def test_no_plane_outgrows_its_block():
    write_records([(b"k", memoryview(bytes(10**6)))], Fields(), file := io.BytesIO())
    assert [*read_records(io.BytesIO(file.getvalue()), 10**7)] == [(b"k", bytes(10**6))]
    with pytest.raises(ValueError, match="larger"):
        next(read_records(io.BytesIO(file.getvalue()), 1000))


def test_a_url_is_fetched_once_with_a_bar(named, pack, mirror, capsys):
    mirror.files["/m.ssa"] = content = pack.read_bytes()
    url, digest = f"{mirror.url}/m.ssa", hashlib.sha256(content).hexdigest()
    assert ssa_core.load(url, sha256=digest).manifest.counts == named.manifest.counts
    assert "100%" in capsys.readouterr().err
    assert main(["info", "--json", "--model", f"{url}#sha256={digest}"]) == 0
    assert json.loads(capsys.readouterr().out)["licence"] == "CC0"
    assert len(mirror.requests) == 1


def test_a_url_without_a_hash_is_checked_again(named, model, pack, mirror, tmp_path):
    write_pack(model, tmp_path / "newer.ssa", **TERMS)
    url, mirror.files["/m.ssa"] = f"{mirror.url}/m.ssa", pack.read_bytes()
    assert [ssa_core.load(url).manifest.counts for _ in range(2)] == [named.manifest.counts] * 2
    assert len(mirror.requests) == 3  # It is asked for twice, and fetched once.
    for _ in range(3):
        ssa_core.score("zinc", "acid", url)
    assert len(mirror.requests) == 4
    mirror.files["/m.ssa"] = (tmp_path / "newer.ssa").read_bytes()
    assert ssa_core.load(url).manifest.counts == model.manifest.counts
    mirror.faults = [503]
    with pytest.warns(UserWarning, match="the copy in the cache is used"):
        assert ssa_core.load(url).manifest.counts == model.manifest.counts


def test_a_download_is_tried_again_and_goes_on(named, pack, mirror):
    mirror.files["/m.ssa"], mirror.faults = pack.read_bytes(), [None, 503, "cut"]
    assert ssa_core.load(f"{mirror.url}/m.ssa").manifest.counts == named.manifest.counts
    assert mirror.requests[-1][1]["Range"] not in (None, "bytes=0-")


def test_a_bad_download_is_not_kept(pack, mirror, cache):
    url = f"{mirror.url}/m.ssa"
    for content, options, cause in [
        (None, {}, "404"),
        (b"<html>Sign in</html>", {}, "neither"),
        (pack.read_bytes()[:-99], {}, "cut off"),
        (pack.read_bytes(), {"sha256": "0" * 64}, "SHA-256"),
    ]:
        mirror.files["/m.ssa"] = content
        with pytest.raises(ssa_core.ModelError, match=cause):
            ssa_core.load(url, **options)
        assert not files(cache)
    assert ssa_core.load(url).senses("mercury")


@pytest.mark.parametrize("fragment", [f"sha265={'0' * 64}", "sha256="])
def test_a_hash_that_is_mistyped_is_not_passed_over(mirror, fragment):
    with pytest.raises(ssa_core.UsageError, match=r"(?i)sha-?256"):
        ssa_core.load(f"{mirror.url}/m.ssa#{fragment}")


def test_a_password_in_a_url_is_not_repeated(mirror, capfd):
    assert (
        main(["info", "--model", mirror.url.replace("//", "//me:secret@") + "/m.ssa?key=secret"])
        == 1
    )
    assert "secret" not in capfd.readouterr().err


@pytest.mark.large
def test_make_goes_from_a_wikis_name_to_a_pack(mirror, dump, model, tmp_path):
    mirror.add_dump("20260101", dump.read_bytes())
    flags = (
        f"BUILD_FLAGS=--mirror {mirror.url}",
        "PACK_FLAGS=--allow-private --licence CC0",
        f"MODELS={tmp_path}",
    )
    environment = {name: value for name, value in os.environ.items() if "MAKE" not in name}
    subprocess.run(["make", "pack", "WIKI=testwiki", *flags], cwd=ROOT, env=environment, check=True)
    digest, name = (tmp_path / "testwiki.ssa.sha256").read_text().split()
    assert ssa_core.load(tmp_path / name, sha256=digest).manifest.counts == model.manifest.counts
