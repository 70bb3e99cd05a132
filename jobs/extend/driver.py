"""From the documents' own model and its base to one model that knows both."""

import logging
from dataclasses import replace
from pathlib import Path

from ssa_core.store.manifest import MANIFEST, Base, Manifest
from ssa_core.store.reader import Store
from ssa_core.store.tables import CONCEPTS, CONTEXT_TOPICS
from ssa_core.store.writer import ModelWriter, tables_folder_name

from ..errors import BuildError
from .concepts import write_concepts
from .numbering import Numbering
from .words import write_words

log = logging.getLogger(__name__)


def extend(manifest: Manifest, tables: Path, base_folder: Path, scratch: Path) -> Manifest:
    """Replaces the tables that the generator wrote. Those move to the new folder `scratch`."""
    log.info("Adding the words and concepts of %s", base_folder.name)
    scratch.mkdir()
    tables.rename(scratch / manifest.tables_folder)
    (scratch / MANIFEST).write_text(manifest.to_json(), "utf-8")
    own, base = Store(scratch), Store(base_folder)
    if base.manifest.guest or not all(base.names.values()):
        raise BuildError(f"{base_folder} has been replaced by another kind of model: build again")

    writer = ModelWriter(tables, len(manifest.tables[CONCEPTS.name].shard_sizes))
    numbering = Numbering(own, base)
    write_concepts(writer, own, base, numbering)
    write_words(writer, own, base, numbering)
    writer.write(CONTEXT_TOPICS, CONTEXT_TOPICS.records([0], [base.concepts.context_topics]))
    written, theirs = writer.finish(), base.manifest
    concepts = theirs.counts.concepts + len(numbering.added)
    return replace(
        manifest,
        language=theirs.language,
        counts=replace(manifest.counts, words=len(writer.word_keys()), concepts=concepts),
        base=Base(theirs.all_articles, theirs.all_tokens, (theirs.base or theirs.counts).concepts),
        tables_folder=tables_folder_name(written),
        tables=written,
        training=theirs.training,
        random_scores=theirs.random_scores,
        linker=theirs.linker,
        tagger=theirs.tagger,
        report=theirs.report,
    )
