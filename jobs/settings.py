"""The settings of each stage, declared once. Flags and the manifest follow from these classes."""

import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import Any, Self


def within(kind: Callable[[str], float], low: float, high: float) -> Callable[[str], float]:
    """The type of a flag that takes a number in a range."""

    def convert(text: str) -> float:
        noun = "a whole number" if kind is int else "a number"
        problem = ArgumentTypeError(f"needs {noun} from {low:,} to {high:,}, not {text!r}")
        try:
            number = kind(text)
        except ValueError:
            raise problem from None
        if not low <= number <= high:
            raise problem
        return number

    return convert


def _language_code(text: str) -> str:
    if not re.fullmatch(r"[a-z]{2,3}(-[a-z]+)*|simple", text.lower()):
        raise ArgumentTypeError(f"needs an ISO 639 code such as en or fr, not {text!r}")
    return text.lower()


def _switch(help: str) -> Any:
    return field(default=False, metadata={"help": help, "action": "store_true"})


def _value(default: object, convert: Callable[[str], object], metavar: str, help: str) -> Any:
    help += "" if default is None else " (default: %(default)s)"
    return field(default=default, metadata={"help": help, "type": convert, "metavar": metavar})


def _count(default: int, high: int, help: str) -> Any:
    return _value(default, within(int, 1, high), "N", help)


def _share(default: float | None, help: str) -> Any:
    return _value(default, within(float, 0, 1), "P", help)


@dataclass(frozen=True)
class Settings:
    """Each field is a flag. A subclass's docstring is their heading in the help."""

    @classmethod
    def add_flags(cls, parser: ArgumentParser) -> None:
        """Adds a flag for each field."""
        group = parser.add_argument_group(cls.__doc__)
        for setting in fields(cls):
            flag = "--" + setting.name.replace("_", "-")
            group.add_argument(flag, default=setting.default, **setting.metadata)

    @classmethod
    def from_flags(cls, options: Namespace) -> Self:
        """The settings of a command line."""
        return cls(**{setting.name: getattr(options, setting.name) for setting in fields(cls)})


@dataclass(frozen=True)
class ParserSettings(Settings):
    """parser"""

    language: str | None = _value(
        None, _language_code, "XX", "the language of the text (default: from the dump's header)"
    )
    categories: bool = _switch("let categories be concepts too")
    allow_truncated: bool = _switch("build from the whole pages of a cut-off dump")
    encoding: str = _value("utf-8", str, "NAME", "of text, Markdown and JSON files with no BOM")
    concepts_from: str | None = _value(None, str, "DIR", "link with this model, and add its words")
    page_props: str | None = _value(
        None,
        str,
        "FILE",
        "the wiki's page_props.sql.gz, for Wikidata ids (default: that of --wiki)",
    )
    link_titles: bool = _switch("link mentions of the titles (default: if there are few links)")


@dataclass(frozen=True)
class CountSettings(Settings):
    """ssa-mapper and ssa-reducer"""

    window: int = _count(10, 100, "content words counted on each side of a concept")
    min_word_count: int = _count(5, 10**9, "leave out words seen less often")
    keyphraseness: float | None = _share(
        None, "link a phrase that editors link at least this often (default: by language)"
    )
    monosemy: float | None = _share(
        None, "and only if this share of its links names one concept (default: by language)"
    )
    loose_keyphraseness: float = _share(0.02, "the same threshold, for the measure `ssa`")
    loose_monosemy: float = _share(0.6, "the same threshold, for the measure `ssa`")
    pmi: bool = _switch("build the measures `pmi`, `soc-pmi` and `sts` too")


@dataclass(frozen=True)
class GeneratorSettings(Settings):
    """ssa-generator"""

    min_concept_count: int = _count(1, 10**9, "leave out of contexts concepts mentioned less often")
    lsa: bool = _switch("build the measure `lsa` too")
    training_steps: int = _value(
        400, within(int, 0, 2000), "N", "the most steps of training; 0 keeps the counted vectors"
    )
    shards: int = _count(4, 999, "semidbm files in the tables of titles")


@dataclass(frozen=True)
class ClMsrSettings(Settings):
    """cl-msr"""

    min_count: int = _count(100, 10**9, "leave out nouns and contexts with fewer co-occurrences")
    min_pmi: float = _value(2.0, within(float, 0, 50), "X", "between two contexts that are mapped")
    min_weight: float = _value(0.05, within(float, 0, 50), "X", "in a mapped noun's vector")
