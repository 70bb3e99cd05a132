"""Checks a request on the corpus's first records, runs the jobs, and delivers the output."""

import logging
import math
import shutil
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

from ssa_core.io.files import kind_of
from ssa_core.io.skos import FORMATS as SKOS

from ..errors import BuildError
from ..runtime.delivery import (
    deliver,
    fetched,
    make_folder,
    new_location,
    open_model,
    private_engine,
)
from ..runtime.engine import Engine
from ..runtime.files import exists, on_hdfs
from ..runtime.runners import Runner
from .jobs import BAD, Annotate, AnnotatingPlan, Annotations, Counts, SplitLines, SplittingPlan
from .parts import PARQUET, schema_of
from .sources import Bad, Placed, Split, files_in, is_corpus_file, read, row_ranges, table_of

log = logging.getLogger(__name__)

LEAST_SPLIT = 256 << 10  # bytes
SAMPLED_FILES, SAMPLED_RECORDS, SAMPLED_LENGTH = 10, 1000, 4 << 20  # the last two of each file


@dataclass(frozen=True)
class Request:
    """Names are as the user gave them."""

    inputs: Sequence[str]
    output_dir: str
    format: str
    annotations: Annotations
    allows_bad: bool


def annotate(request: Request, runner: Runner) -> None:
    """With a bad record that is not allowed, the output gets another name, so no work is lost."""
    files, output = _files(request.inputs, runner), new_location(request.output_dir, runner)
    sample = _sample(files, request.annotations)
    with private_engine(runner, output) as engine:
        scratch, at = engine.work.scratch, engine.work.location
        annotations, schema = _prepared(request, files, sample, engine, runner)
        parts, drafts = at(scratch / "parts"), make_folder(at(scratch / "drafts"))
        make_folder(f"{parts}/{BAD}")
        engine.write_input(scratch / "tasks", [*_grouped(*_splits(files, engine, drafts))])
        plan = AnnotatingPlan(annotations, request.format, schema, parts, drafts)
        engine.run(Annotate, plan, [scratch / "tasks"], scratch / "counts")

        counts: list[Counts] = [*engine.work.output(scratch / "counts").values("counts")]
        good, bad = sum(own.documents for own in counts), sum(own.bad for own in counts)
        is_refused, name = bad and not request.allows_bad, request.output_dir.rstrip("/")
        if is_refused:
            name = _free_name(f"{name}.incomplete", runner)
            output = runner.hadoop.locate(name)
        _mark(parts, is_done=not is_refused, has_bad=bad > 0)
        deliver(parts, output, [file.location for file in files], scratch)

    log.info("%s has %s documents", name, f"{good:,}")
    if first := next(filter(None, (own.first_bad for own in counts)), None):
        message = f"{bad:,} of the records cannot be used, and went to {name}/{BAD}"
        message += f". The first is {first.file}, {first.place}: {first.error}"
        if is_refused:
            advice = "mend the bad ones and run again, or pass --allow-bad, or rename that folder"
            raise BuildError(f"{message}. The other {good:,} are in {name}: {advice}")
        warnings.warn(message, stacklevel=1)


def _files(names: Sequence[str], runner: Runner) -> list[Split]:
    files, others = {}, []
    for name in names:
        for file in files_in(name, runner.hadoop.locate(name)):
            if is_corpus_file(file) or file.name == name:
                files[file.location] = file
            else:
                others.append(file.name)
    if not files:
        raise BuildError(f"there is no .jsonl, .json or .parquet file in {', '.join(names)}")
    if others:
        message = f"only JSON lines and Parquet are read: left out {len(others):,}, such as"
        warnings.warn(f"{message} {others[0]}", stacklevel=1)
    return [*files.values()]


def _sample(files: Sequence[Split], asked: Annotations) -> list[Placed]:
    """Refuses a wrong kind of file or a wrong name before a whole job is spent on it."""
    documents = []
    step = math.ceil(len(files) / SAMPLED_FILES)
    for file in files[::step]:
        found = [*_first(read(file, asked.renamed))]
        good = [record for record in found if isinstance(record, Placed)]
        bad = [record for record in found if isinstance(record, Bad)]
        if len(bad) > 1 and not good:
            first = bad[0]
            raise BuildError(
                f"{first.file}, {first.place}: {first.error}, and the next are bad too. Give "
                "Parquet, or UTF-8 with a JSON object on each line; --text-field names its text"
            )
        documents += good
    fields = dict.fromkeys(name for document in documents for name in document.given)
    for name in [*asked.renamed.values(), *sorted(asked.copied)]:
        if documents and name not in fields:
            raise BuildError(
                f"the first records have no field {name!r}: they have {', '.join(fields)}"
            )
    return documents


def _first(records: Iterator[Placed | Bad]) -> Iterator[Placed | Bad]:
    length = 0
    for found in islice(records, SAMPLED_RECORDS):
        yield found
        length += len(found.record) if isinstance(found, Bad) else found.size
        if length > SAMPLED_LENGTH:
            return


def _prepared(
    request: Request,
    files: Sequence[Split],
    sample: Sequence[Placed],
    engine: Engine,
    runner: Runner,
) -> tuple[Annotations, bytes]:
    """Opens everything once here, so that an error comes before the job, and ships it."""
    asked = request.annotations
    model = open_model(asked.model, asked.languages, engine, runner)
    (folder := engine.work.scratch / "shipped").mkdir()

    def local(name: str | None) -> str | None:
        return name and str(fetched(runner.hadoop.locate(name), folder / Path(name).name))

    here = replace(
        asked,
        model=str(model.store.folder.absolute()),
        languages=model.languages,
        vocabulary=local(asked.vocabulary),
        classifier=local(asked.classifier),
        kept=[name for name in asked.kept if name != "id"],
    )
    names, schema = here.annotator().columns([]), b""
    if request.format == PARQUET:
        schema = _schema(here, [*names], files, sample)
    if schema or any(file.is_parquet for file in files):
        engine.libraries.add("pyarrow")
    if kind_of(Path(here.vocabulary or "")) in SKOS:
        engine.libraries.add("rdflib")
    for path in map(Path, filter(None, [here.vocabulary, here.classifier])):
        if path.parent != folder:
            shutil.copy(path, folder)
    there = engine.ship(folder)
    vocabulary, classifier = (
        name and f"{there}/{Path(name).name}" for name in (here.vocabulary, here.classifier)
    )
    shipped = engine.ship(Path(here.model))
    return replace(here, model=shipped, vocabulary=vocabulary, classifier=classifier), schema


def _schema(
    annotations: Annotations, found: Sequence[str], files: Sequence[Split], sample: Sequence[Placed]
) -> bytes:
    """A column of Parquet keeps its type, if all inputs are such."""
    from ssa_core.integrations.arrow import TYPES, pa

    known: dict[str, Any] = {name: TYPES[name] for name in found}
    if all(file.is_parquet for file in files):
        with table_of(files[0]) as table:
            for field in table.schema_arrow:
                if field.name in annotations.copied and not pa.types.is_null(field.type):
                    known[annotations.name_of(field.name, found)] = field.type
    else:  # A later record may have any id, or none.
        known["id"] = pa.string()
    columns = annotations.columns(sample, {name: [] for name in found})
    return schema_of(columns, known)


def _splits(files: Sequence[Split], engine: Engine, drafts: str) -> tuple[list[Split], int]:
    """In the order of the corpus, and the size that they should have."""
    scratch, work = engine.work.scratch, engine.work
    size = max(LEAST_SPLIT, engine.split_size(sum(file.size for file in files)))
    splits, large = dict[int, list[Split]](), dict[int, Split]()
    for number, file in enumerate(files):
        copy = scratch / f"input-{number}"
        shared = file._replace(location=work.share_input(file.location, copy))
        splits[number] = [*row_ranges(shared, size)] if file.is_parquet else [shared]
        if file.size > (size // 2 if file.packing else 2 * size) and not file.is_parquet:
            large[number] = shared
    if large:
        plan = SplittingPlan(size, make_folder(work.location(scratch / "pieces")), drafts)
        engine.write_input(scratch / "large", [*large.values()])
        engine.run(SplitLines, plan, [scratch / "large"], scratch / "splits")
        splits |= zip(large, work.output(scratch / "splits").values("splits"), strict=True)
    return [*chain.from_iterable(splits.values())], size


def _grouped(splits: Sequence[Split], size: int) -> Iterator[list[Split]]:
    """Small files share a part."""
    group, total = list[Split](), 0
    for split in splits:
        if group and total + split.size > size:
            yield group
            group, total = [], 0
        group.append(split)
        total += split.size
    yield group


def _free_name(name: str, runner: Runner) -> str:
    names = chain([name], (f"{name}-{number}" for number in count(2)))
    return next(own for own in names if not exists(runner.hadoop.locate(own)))


def _mark(parts: str, is_done: bool, has_bad: bool) -> None:
    """With Hadoop's sign of a whole output."""
    remote = on_hdfs(parts)
    if is_done:
        (remote / "_SUCCESS").write(b"") if remote else Path(parts, "_SUCCESS").touch()
    if not has_bad:
        (remote / BAD).remove() if remote else Path(parts, BAD).rmdir()
