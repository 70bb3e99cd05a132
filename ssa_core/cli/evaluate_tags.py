"""`ssa evaluate --tags`: compares the tags of documents with their right ones."""

import json
import re
import warnings
from argparse import Namespace
from collections import Counter
from contextlib import suppress

from ssa_core.cli import flags
from ssa_core.cli.inputs import field_of, records_in
from ssa_core.cli.output import aligned, print_json
from ssa_core.cli.tag import tagged
from ssa_core.errors import FileError
from ssa_core.evaluation.tags import evaluate_tags
from ssa_core.io.vocabularies import items_in


def run(options: Namespace) -> None:
    """A right tag that cannot be given still counts, and is named in a warning."""
    model = flags.model_of(options)
    vocabulary, unknown = flags.vocabulary_of(model, options), Counter[str]()

    def id_of(name: str) -> str | None:
        if vocabulary:
            return next((vocabulary.terms[n].id for n in vocabulary.numbers_of(name)), None)
        concept = model.concept(name)
        return concept and (concept.wikidata or concept.title)

    documents: list[tuple[set[str], set[str]]] = []
    for record, tags in tagged(
        model, vocabulary, records_in(options.files, options), options, options.top
    ):
        cell = field_of(record, options.tags, is_first=not documents)
        names = [cell] if "," in cell and id_of(cell) else _names_in(cell)
        right = {name: id_of(name) for name in names}
        unknown.update(name for name, id in right.items() if not id)
        documents.append(({tag.id for tag in tags}, {id or name for name, id in right.items()}))
    if not any(right for _, right in documents):
        raise FileError(f"no document has a tag in {options.tags!r}")
    if unknown:
        lacks = "vocabulary" if vocabulary else "model"
        some = ", ".join(repr(name) for name, _ in unknown.most_common(3))
        warnings.warn(
            f"the {lacks} lacks {len(unknown):,} of the right tags, such as {some}", stacklevel=1
        )
    count, by_document, micro = evaluate_tags(documents)
    if options.json:
        print_json({"documents": count, **by_document._asdict(), "micro": micro._asdict()})
        return
    rows = {"mean of those with right tags": by_document, "all tags together": micro}
    shown = ([name, *(f"{figure:.3f}" for figure in own)] for name, own in rows.items())
    print(aligned([[f"{count:,} documents", "precision", "recall", "F1"], *shown]))


def _names_in(cell: str) -> list[str]:
    """A list of JSON; URIs as Annif writes them; or names between semicolons, or else commas."""
    with suppress(ValueError):
        if cell.startswith("["):
            return [*map(str, json.loads(cell))]
    names = items_in(cell if re.search("[;|\n]", cell) else cell.replace(",", ";"))
    return re.findall(r"<([^<>\s]+)>", cell) or [*names]
