"""What follows from the list of tables."""

import json
import re
import shutil
from dataclasses import replace

import pytest

import ssa_core
from ssa_core.cli import main
from ssa_core.store.dbm import DbmWriter
from ssa_core.store.tables import PAGES, TABLES, InBridge
from ssa_core.store.writer import ModelWriter
from tests.support.running import ROOT, tables


def changed(model, folder, tables):
    shutil.copytree(model.path, folder, dirs_exist_ok=True)
    (folder / "manifest.json").write_text(replace(model.manifest, tables=tables).to_json())
    return folder


def test_the_manual_describes_each_table():
    rows = re.findall(r"^\| (`.*?) \|.*\|.*\|$", (ROOT / "docs/model-format.md").read_text(), re.M)
    assert {*re.findall(r"`(.*?)`", " ".join(rows))} == TABLES.keys()


def test_info_lists_the_tables(model, capsys):
    assert main(["info", "--json", "--model", str(model.path)]) == 0
    listed = json.loads(capsys.readouterr().out)["tables"]
    assert [*listed] == [
        name
        for name, table in TABLES.items()
        if name in ("names", "concept-topics") or not table.optional
    ]
    files = model.path.glob("*/ssa/**/*")
    assert listed["ssa"]["bytes"] + 8 == sum(
        path.stat().st_size for path in files if path.is_file()
    )


def test_a_bridge_copies_or_leaves_out_what_is_declared(bridge, lexicon_file, model, tmp_path):
    assert bridge(tmp_path / "m", "--lexicon", lexicon_file) == 0
    theirs = tables(tmp_path / "m")
    for name, content in tables(model.path).items():
        assert (name in theirs) == (TABLES[name].bridge is not InBridge.NOTHING)
        assert TABLES[name].bridge is not InBridge.COPY or theirs[name] == content


def test_no_model_is_written_or_opened_without_a_table(model, tmp_path):
    with pytest.raises(ValueError, match="is missing"):
        ModelWriter(tmp_path, 1).finish()
    fewer = {name: info for name, info in model.manifest.tables.items() if name != "names"}
    with pytest.raises(ssa_core.ModelError, match="'names' is missing"):
        ssa_core.load(changed(model, tmp_path, fewer))


def test_an_undeclared_table_is_refused(model, tmp_path):
    more = {**model.manifest.tables, "../x": model.manifest.tables["words"]}
    with pytest.raises(ssa_core.ModelError, match="has no table"):
        ssa_core.load(changed(model, tmp_path, more))


def test_verify_reads_each_value_by_its_codec(model, tmp_path, capsys):
    folder = changed(model, tmp_path, model.manifest.tables) / model.manifest.tables_folder
    files = DbmWriter(folder / PAGES.name, 1)
    files.add(b"ids", b"three")
    manifest = replace(model.manifest, tables={**model.manifest.tables, PAGES.name: files.close()})
    (tmp_path / "manifest.json").write_text(manifest.to_json())
    assert main(["verify", "--model", str(tmp_path)]) == 1
    assert "pages is damaged (a record cannot be read" in capsys.readouterr().err


def test_a_table_that_a_model_lacks_is_asked_for_by_name(
    model, bridge, lexicon_file, tmp_path, monkeypatch
):
    monkeypatch.setitem(TABLES, "later", None)
    later = replace(PAGES, name="later", optional=True, bridge=InBridge.COPY)
    assert bridge(tmp_path / "m", "--lexicon", lexicon_file) == 0
    with pytest.raises(ssa_core.ModelError, match="no table 'later': build it again"):
        model.store.get(later, "key")
