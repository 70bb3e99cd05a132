"""The flags that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from ssa_core.catalog import AGGREGATIONS, DEFAULT_MEASURE, MEASURES
from ssa_core.cli.written import add_written
from ssa_core.io.contents import Content
from ssa_core.io.files import kind_of
from ssa_core.io.output import table_content
from ssa_core.io.sheets import Layout
from ssa_core.io.workbooks import WORKBOOKS
from ssa_core.measures.unknown import Unknown
from ssa_core.model import Model, load

if TYPE_CHECKING:
    from ssa_core.apps.tagging import Vocabulary

MEASURE_NAMES = f"{', '.join(MEASURES)}; for texts also NAME+{', NAME+'.join(AGGREGATIONS)}"
MEASURE_CHOICES = f"{MEASURE_NAMES} (default: {DEFAULT_MEASURE})"


def names(text: str) -> list[str]:
    """The type of a flag that takes a list with commas."""
    return [name.strip() for name in text.split(",")]


def count(text: str) -> int:
    """The type of a flag that takes a whole number from 1 up."""
    if not text.isdecimal() or not int(text):
        raise ArgumentTypeError(f"needs a whole number from 1 up, not {text!r}")
    return int(text)


def add_languages(parser: ArgumentParser) -> None:
    """Adds --languages, which `model_of` applies."""
    parser.add_argument(
        "--languages",
        type=_codes,
        metavar="XX,YY",
        help="for a bridge: the language of each side, or one code for both",
    )


def _codes(text: str) -> list[str]:
    codes = names(text.lower())
    return codes * 2 if len(codes) == 1 else codes


def model_of(options: Namespace) -> Model:
    """The model of --model, between the languages of --languages."""
    return load(options.model).between(options.languages)


def add_vocabulary(parser: ArgumentParser) -> None:
    """Adds --vocabulary, which `vocabulary_of` reads."""
    help = "your own terms: a table, Annif's TSV or CSV, or SKOS in Turtle or RDF/XML"
    parser.add_argument("--vocabulary", type=Path, metavar="FILE", help=help)


def add_tag_choice(parser: ArgumentParser) -> None:
    """Adds the flags that choose a document's tags."""
    add_vocabulary(parser)
    help = "the most tags to give (default: %(default)s)"
    parser.add_argument("--top", type=count, default=5, metavar="N", help=help)
    help = "a tag's least confidence, from 0 to 1: 0 always fills --top"
    parser.add_argument("--threshold", type=float, metavar="P", help=help)
    help = "titles, labels or ids that are no tags, one on each line"
    parser.add_argument("--exclude", type=Path, metavar="FILE", help=help)


def vocabulary_of(model: Model, options: Namespace) -> "Vocabulary | None":
    """That of --vocabulary, if any."""
    if not options.vocabulary:
        return None
    from ssa_core.apps.tagging import Vocabulary  # Slow to import.

    sheet = vocabulary_sheet(options, vars(options).get("inputs", vars(options).get("files")) or ())
    return Vocabulary.read(model, options.vocabulary, options.encoding, sheet)


def vocabulary_sheet(options: Namespace, collections: Iterable[str]) -> str | None:
    """--sheet is the vocabulary's, unless a collection is a workbook."""
    return None if any(kind_of(Path(name)) in WORKBOOKS for name in collections) else options.sheet


def add_measure(parser: ArgumentParser) -> None:
    """Adds --measure, for one."""
    parser.add_argument("--measure", default=DEFAULT_MEASURE, metavar="NAME", help=MEASURE_CHOICES)


def add_measures(parser: ArgumentParser) -> None:
    """Adds --measure, for several."""
    help = f"one or several of {MEASURE_CHOICES}"
    parser.add_argument("--measure", action="extend", type=names, metavar="NAME,...", help=help)


def add_plot(parser: ArgumentParser) -> None:
    """Adds --plot."""
    add_written(parser, "--plot", content=Content.PLOT, help="draw to a .png, .svg or .pdf")


def add_html(parser: ArgumentParser, help: str) -> None:
    """Adds --html."""
    add_written(parser, "--html", content=Content.PAGE, help=help)


def add_unknown(parser: ArgumentParser) -> None:
    """Adds --unknown."""
    parser.add_argument(
        "--unknown",
        choices=get_args(Unknown),
        default="warn",
        help="for an unknown word: print 0 and warn (the default), print nan, or fail",
    )


def add_top(parser: ArgumentParser, what: str) -> None:
    """Adds --top. `what` names the things that it counts."""
    help = f"how many {what} (default: %(default)s)"
    parser.add_argument("--top", type=count, default=10, metavar="N", help=help)


def add_json(parser: ArgumentParser) -> None:
    """Adds --json."""
    parser.add_argument("--json", action="store_true", help="print JSON")


def add_output(parser: ArgumentParser, extends: str = "") -> None:
    """Adds -o, for a table. `extends` is the argument whose rows and columns it all repeats."""

    def content(options: Namespace) -> Content:
        is_json = getattr(options, "json", False)
        return Content.JSON_LINES if is_json else table_content(options.output)

    help = "write here; a .csv or .xlsx is made for spreadsheets (default: standard output)"
    add_written(parser, "-o", "--output", content=content, extends=extends, help=help)


def add_pairs(parser: ArgumentParser) -> None:
    """Adds --pairs, which may be given several times."""
    help = "a table of pairs; - is standard input"
    parser.add_argument("--pairs", action="append", type=Path, metavar="FILE", help=help)


def add_layout(parser: ArgumentParser, columns: str = "A,B,RATING", many: bool = False) -> None:
    """Adds the flags that `layout_of` reads. `columns` names those that the command wants."""
    group = parser.add_argument_group("if a file is ambiguous")
    group.add_argument("--header", action=BooleanOptionalAction, help="its first row is names")
    group.add_argument(
        "--columns",
        action="append" if many else "store",
        type=names,
        default=[],
        metavar=columns,
        help="names, or numbers from 1",
    )
    group.add_argument("--encoding", default="utf-8", help="unless it starts with a BOM")
    group.add_argument("--sheet", metavar="NAME", help="of a workbook: its name, or number from 1")


def layout_of(options: Namespace) -> Layout:
    """What the user said of a file's header, columns, encoding and sheet."""
    return Layout(options.header, options.columns, options.encoding, options.sheet)
