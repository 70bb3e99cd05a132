"""Reads the terms of a controlled vocabulary from a table, or from Annif's TSV or CSV."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from ssa_core.errors import FileError
from ssa_core.io.columns import Role, name_key
from ssa_core.io.files import kind_of, read_lines
from ssa_core.io.sheets import Layout, Sheet
from ssa_core.text.codes import standard_code

NO_CONCEPT = "-"
LONGEST_NAME = 1000  # characters

# By the fields of `Term`. Several columns may be one of the lists.
_ROLES = {
    "label": Role("TERM", r"terms?|pref(erred)?(label|term)", "label|name|subject|tag"),
    "id": Role("ID", "uri", "(term|concept)?id|identifier|code"),
    "synonyms": Role(
        "SYNONYMS",
        r"synonyms|altlabels?|aliases",
        r"(synonym|alias|altlabel|abbreviation|acronym|alsoknownas|aka|usedfor)s?\d?",
    ),
    "definition": Role("DEFINITION", "scopenote", "definition|description"),
    "concept": Role("CONCEPT", "(?!)", "concept|wikipedia|wikidata"),
    "broader": Role("BROADER", "(?!)", "broader(terms?)?|parent"),
    "related": Role("RELATED", "(?!)", "related(terms?)?|seealso"),
    "notation": Role("NOTATION", "(?!)", "notation"),
}
_LISTS = "synonyms", "broader", "related"
_BULLET = re.compile(r"^[-*•] +")
_ANNIF_LINE = re.compile(r"(<[^<>\s]+>|\w+://\S+)\s")
_LABEL_IN = re.compile(r"label_([a-z]{2,3}(?:-\w+)?)", re.IGNORECASE)


class Term(NamedTuple):
    """A term of a vocabulary. Its id is its label, unless the file gives another."""

    id: str
    label: str
    synonyms: tuple[str, ...] = ()
    definition: str = ""
    concept: str = ""  # Wikipedia's title or Wikidata's id, or `NO_CONCEPT`; "" leaves that to us
    broader: tuple[str, ...] = ()  # by their labels
    related: tuple[str, ...] = ()
    notation: str = ""


class Terms(NamedTuple):
    """What a file holds."""

    terms: list[Term]
    language: str | None  # one of those that were asked for, or None if the file does not say


def read_table(path: Path, languages: Sequence[str], layout: Layout = Layout()) -> Terms:
    """With the labels in the first of the `languages` that it has."""
    if kind_of(path) in (".tsv", ".txt"):
        lines = enumerate(map(str.strip, read_lines(path, layout.encoding)), 1)
        filled = [(number, line) for number, line in lines if line]
        if filled and _ANNIF_LINE.match(filled[0][1]):
            return Terms(_merged(path, _annif_lines(path, filled)), None)
        if not any("\t" in line for _, line in filled):
            return Terms(_merged(path, _listed(filled)), None)
    roles = [role._replace(required=False) for role in _ROLES.values()]
    sheet = Sheet(path, roles, Layout(encoding=layout.encoding, sheet=layout.sheet))
    header = dict(enumerate(sheet.header))
    columns = {
        field: [n for n in header if role.named(header[n])] for field, role in _ROLES.items()
    }
    tagged = {found[1]: n for n in header if (found := _LABEL_IN.fullmatch(header[n]))}
    language = None
    if tagged:
        language, codes = chosen_language(path, tagged, languages)
        columns["label"] = [tagged[codes[0]]]
    elif not columns["label"] and sheet.width > 1:
        raise FileError(
            f"{path} has no column 'term': name its columns in the first row, "
            "such as term, synonyms, id and definition"
        )
    columns["label"].sort(key=lambda n: name_key(header[n]) != "term")
    columns = {field: own if field in _LISTS else own[:1] for field, own in columns.items()}
    used = {*chain(*columns.values(), tagged.values())}
    if unused := [repr(name) for n, name in header.items() if name.strip() and n not in used]:
        sheet.warn(1, f"not used: {', '.join(unused)}. Other names go in a column 'synonyms'")
    return Terms(_merged(path, _rows(sheet, columns, has_all=not tagged)), language)


def items_in(cell: str) -> tuple[str, ...]:
    """A cell's names. A comma parts none, since a name may hold one."""
    return tuple(filter(None, map(str.strip, re.split(r"[;|\n]", cell))))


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


def _annif_lines(path: Path, lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, Term]]:
    """Nothing is quoted there."""
    for number, line in lines:
        uri, label, notation, *_ = [*map(str.strip, line.split("\t")), "", ""]
        if not (label and _ANNIF_LINE.match(f"{uri}\t")):
            raise FileError(
                f"{path}, line {number}: expected <URI>, a tab and a label, but found {line[:60]!r}"
            )
        yield number, Term(bare_id(uri), label, notation=notation)


def _listed(lines: Sequence[tuple[int, str]]) -> Iterator[tuple[int, Term]]:
    """A term on each line, under any heading "term"."""
    for number, line in lines:
        if number > lines[0][0] or name_key(line) not in ("term", "terms"):
            label = _BULLET.sub("", line)
            yield number, Term(label, label)


def _rows(
    sheet: Sheet, columns: Mapping[str, Sequence[int]], has_all: bool
) -> Iterator[tuple[int, Term]]:
    """Unless the table `has_all` labels, a row with none is a term that Annif has deprecated."""
    columns = {**columns, "label": columns["label"] or [0]}
    rows = [
        (row.line, {f: "\n".join(sheet.text(row, n) for n in own) for f, own in columns.items()})
        for row in sheet
    ]
    labels = {bare_id(cells["id"]): cells["label"] for _, cells in rows}
    has_semicolons = any(";" in cells["synonyms"] for _, cells in rows)
    for line, cells in rows:
        if ", " in cells["synonyms"] and not has_semicolons:
            sheet.warn(line, f"{cells['synonyms'][:40]!r} is one synonym: part several with ;")
        if cells["label"]:
            others = {
                field: tuple(labels.get(bare_id(name), name) for name in items_in(cells[field]))
                for field in ("broader", "related")
            }
            id, synonyms = bare_id(cells["id"]) or cells["label"], items_in(cells["synonyms"])
            fields: dict[str, Any] = {**cells, **others, "id": id, "synonyms": synonyms}
            yield line, Term(**fields)
        elif has_all:
            raise FileError(f"{sheet.name}, line {line}: there is no term")


def _merged(path: Path, rows: Iterable[tuple[int, Term]]) -> list[Term]:
    """A term may take several rows, such as one for each synonym."""
    terms: dict[str, Term] = {}
    for line, term in rows:
        if max(map(len, (term.label, *term.synonyms))) > LONGEST_NAME:
            raise FileError(f"{path}, line {line}: a name is over {LONGEST_NAME:,} characters")
        first = terms.setdefault(term.id, term)
        fields: list[Any] = []
        for name, old, new in zip(Term._fields, first, term, strict=True) if first != term else ():
            if isinstance(old, str) and old and new and old != new:
                raise FileError(
                    f"{path}, line {line}: {term.id!r} already has the {name} {old[:40]!r}: "
                    "give each term an id of its own"
                )
            fields.append(old or new if isinstance(old, str) else (*dict.fromkeys([*old, *new]),))
        terms[term.id] = Term._make(fields or term)
    if not terms:
        raise FileError(f"there is no term in {path}")
    return [*terms.values()]
