"""Reads the terms of a controlled vocabulary from a table, or from Annif's TSV or CSV."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ssa_core.errors import FileError
from ssa_core.io.columns import Role, name_key
from ssa_core.io.files import kind_of, read_lines
from ssa_core.io.sheets import Layout, Sheet
from ssa_core.text.codes import standard_code

NO_CONCEPT = "-"
LONGEST_NAME = 1000  # characters

_OTHERS = (
    Role("SYNONYMS", "synonyms|altlabels?|aliases", "synonym|alias", required=False),
    Role("ID", "uri", "(term|concept)?id|identifier|code", required=False),
    Role("DEFINITION", "scopenote", "definition|description", required=False),
    Role("CONCEPT", "(?!)", "concept|wikipedia|wikidata", required=False),
    Role("BROADER", "(?!)", "broader|parent", required=False),
    Role("RELATED", "(?!)", "related|seealso", required=False),
    Role("NOTATION", "(?!)", "notation", required=False),
)
_ANNIF_LINE = re.compile(r"(<[^<>\s]+>|\w+://\S+)\s")
_LABEL_IN = re.compile(r"label_([a-z]{2,3}(?:-\w+)?)", re.IGNORECASE)


class Term(NamedTuple):
    """A term of a vocabulary. Its id is its label, unless the file gives another."""

    id: str
    label: str
    synonyms: tuple[str, ...] = ()
    definition: str = ""
    concept: str = ""  # Wikipedia's title or Wikidata's id, or `NO_CONCEPT`; "" leaves that to us
    related: tuple[str, ...] = ()  # the labels of its broader and related terms
    notation: str = ""


class Terms(NamedTuple):
    """What a file holds."""

    terms: list[Term]
    language: str | None  # one of those that were asked for, or None if the file does not say


def read_table(path: Path, languages: Sequence[str], encoding: str = "utf-8") -> Terms:
    """With the labels in the first of the `languages` that it has."""
    if kind_of(path) in (".tsv", ".txt"):
        lines = filter(None, map(str.strip, read_lines(path, encoding)))
        if _ANNIF_LINE.match(next(lines, "")):
            return Terms(_merged(path, _annif_lines(path, encoding)), None)
    label = Role("TERM", r"terms?|pref(erred)?(label|term)|label\w{2,3}", "label|name|subject|tag")
    sheet = Sheet(path, [label._replace(required=False), *_OTHERS], Layout(encoding=encoding))
    tagged = {m[1]: n for n, name in enumerate(sheet.header) if (m := _LABEL_IN.fullmatch(name))}
    language = None
    if tagged:
        language, codes = chosen_language(path, tagged, languages)
        sheet.columns[0] = tagged[codes[0]]
    elif sheet.columns[0] is None:
        named = [n for n, name in enumerate(sheet.header) if label.named(name)]
        if not named and sheet.width > 1:
            raise FileError(
                f"{path} has no column 'term': name its columns in the first row, "
                "such as term, synonyms, id and definition"
            )
        sheet.columns[0] = min(named, key=lambda n: name_key(sheet.header[n]) != "term", default=0)
    return Terms(_merged(path, _rows(sheet, has_all=not tagged)), language)


def chosen_language(path: Path, has: Iterable[str], wanted: Sequence[str]) -> tuple[str, list[str]]:
    """The first wanted language that a file has, and its codes there, such as en and en-GB."""
    codes = sorted({*has})
    for language in wanted:
        if same := [code for code in codes if standard_code(code) == standard_code(language)]:
            return language, same
    raise FileError(
        f"{path} has labels in {', '.join(codes)}, but the model is of "
        f"{' and '.join(dict.fromkeys(wanted))}: use a model or a bridge that has one of them"
    )


def bare_id(id: str) -> str:
    """Annif writes a URI between < and >."""
    return id[1:-1] if id.startswith("<") and id.endswith(">") else id


def _annif_lines(path: Path, encoding: str) -> Iterator[tuple[int, Term]]:
    """Nothing is quoted there."""
    for number, line in enumerate(read_lines(path, encoding), 1):
        if line.strip():
            uri, label, notation, *_ = [*map(str.strip, line.split("\t")), "", ""]
            if not (label and _ANNIF_LINE.match(f"{uri}\t")):
                raise FileError(
                    f"{path}, line {number}: expected <URI>, a tab and a label, "
                    f"but found {line.strip()[:60]!r}"
                )
            yield number, Term(bare_id(uri), label, notation=notation)


def _rows(sheet: Sheet, has_all: bool) -> Iterator[tuple[int, Term]]:
    """Unless the table `has_all` labels, a row with none is a term that Annif has deprecated."""
    rows = [(row.line, sheet.picked(row)) for row in sheet]
    lists = [cells[n] for _, cells in rows for n in (1, 5, 6)]
    separator = r"[;|\n]" if any(re.search("[;|]", cell) for cell in lists) else r"[,\n]"
    labels = {bare_id(cells[2]): cells[0] for _, cells in rows}

    def items(*cells: str) -> tuple[str, ...]:
        parts = chain.from_iterable(re.split(separator, cell) for cell in cells)
        return tuple(filter(None, map(str.strip, parts)))

    for line, (label, synonyms, id, definition, concept, broader, related, notation) in rows:
        if label:
            others = tuple(labels.get(bare_id(own), own) for own in items(broader, related))
            named = bare_id(id) or label, label, items(synonyms)
            yield line, Term(*named, definition, concept, others, notation)
        elif has_all:
            raise FileError(f"{sheet.name}, line {line}: there is no term")


def _merged(path: Path, rows: Iterable[tuple[int, Term]]) -> list[Term]:
    """A term may take several rows, such as one for each synonym."""
    terms: dict[str, Term] = {}
    for line, term in rows:
        first = terms.setdefault(term.id, term)
        if max(map(len, (term.label, *term.synonyms))) > LONGEST_NAME:
            raise FileError(f"{path}, line {line}: a name is over {LONGEST_NAME:,} characters")
        if first.label != term.label:
            raise FileError(
                f"{path}, line {line}: {term.label!r} has the id of {first.label!r}, {term.id}"
            )
        if first is not term:
            filled = Term._make(old or new for old, new in zip(first, term, strict=True))
            terms[term.id] = filled._replace(synonyms=first.synonyms + term.synonyms)
    if not terms:
        raise FileError(f"there is no term in {path}")
    return [*terms.values()]
