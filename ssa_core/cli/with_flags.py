"""The flags that add other languages to a model."""

import warnings
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ssa_core.errors import UsageError
from ssa_core.io.sheets import Layout
from ssa_core.languages.apertium import Apertium
from ssa_core.languages.lexicon import known_pairs, read_lexicon
from ssa_core.languages.together import Together
from ssa_core.languages.translators import Lexicon, Parallel, Translator
from ssa_core.model import Model, load

_WAYS = "apertium[:MODE,...], lexicon:FILE, reverse-lexicon:FILE or parallel:FILE"


def add_with(parser: ArgumentParser) -> None:
    """Adds --with and --weighted."""
    parser.add_argument(
        "--with",
        dest="others",
        nargs=2,
        action="append",
        required=True,
        metavar=("MODEL", "HOW"),
        help=f"another language, and how to translate into it: {_WAYS}",
    )
    parser.add_argument("--weighted", action="store_true", help="weigh languages by corpus size")


def together_of(options: Namespace) -> Together:
    """The models and translators that the flags name."""
    source, others = load(options.model), []
    for folder, how in options.others:
        target = load(folder)
        others.append((target, _translator(how, source, target, options.encoding)))
    return Together(source, others, weighted=options.weighted)


def _translator(how: str, source: Model, target: Model, encoding: str) -> Translator:
    way, _, argument = how.partition(":")
    codes, path = (source.languages[0], target.languages[0]), Path(argument).expanduser()
    if way == "apertium":
        apertium = Apertium(*argument.split(",")) if argument else Apertium.between(*codes)
        apertium.check_direction(*codes)
        return apertium
    if way == "parallel" and argument:
        return Parallel.read(path, *codes, Layout(encoding=encoding))
    if way in ("lexicon", "reverse-lexicon") and argument:
        columns, other = ((), "reverse-lexicon") if way == "lexicon" else (("2", "1"), "lexicon")
        layout = Layout(None, columns, encoding)
        entries = read_lexicon(path, source, target, layout, f"Write {other}:{argument}")
        if not any(known_pairs([entry], source, target) for entry in entries):
            warnings.warn(
                f"{path} matches too few words: none of its {len(entries):,} entries is a known "
                f"word of {codes[0]!r} and one of {codes[1]!r}. Is it of these two languages?",
                stacklevel=1,
            )
        return Lexicon(entries, source, target)
    raise UsageError(f"--with needs a model and then {_WAYS}, not {how!r}")
