"""Translates offline with the program Apertium."""

import shutil
import subprocess
from collections.abc import Sequence
from itertools import chain

from babel.core import get_global

from ssa_core.errors import MissingExtraError, SSAError, UsageError
from ssa_core.languages.translators import Pair
from ssa_core.text.codes import standard_code


class Apertium:
    """`modes` are applied in turn, such as eng-spa and es-fr. `apertium -l` lists them."""

    def __init__(self, *modes: str) -> None:
        installed = installed_modes()
        if missing := [mode for mode in modes if mode not in installed]:
            raise _lacks(missing[0], installed)
        self.modes = modes

    @classmethod
    def between(cls, source: str, target: str) -> "Apertium":
        """Directly, or else through one other language."""
        installed = installed_modes()
        modes = {_codes(m): m for m in installed}
        ours, theirs = _short(source), _short(target)
        if (ours, theirs) in modes:
            return cls(modes[ours, theirs])
        for (start, pivot, *variant), first in modes.items():
            if start == ours and not variant and (pivot, theirs) in modes:
                return cls(first, modes[pivot, theirs])
        raise _lacks(f"{source!r} to {target!r}", installed)

    def check_direction(self, source: str, target: str) -> None:
        """Refuses modes that translate from the target into the source."""
        start, end = _codes(self.modes[0])[0], _codes(self.modes[-1])[1:2]
        if start == _short(target) or end == (_short(source),):
            raise UsageError(
                f"{','.join(self.modes)} translates the wrong way: "
                f"name modes from {source!r} to {target!r}"
            )

    def translate(self, pairs: Sequence[Pair]) -> list[Pair]:
        """A word that Apertium does not know stays as it is, which suits names."""
        texts = lines = [*dict.fromkeys(chain(*pairs))]
        for mode in self.modes if texts else ():
            lines = _run(mode, lines)
        found = dict(zip(texts, lines, strict=True))
        return [(found[a], found[b]) for a, b in pairs]


def installed_modes() -> list[str]:
    """What `apertium -l` lists."""
    if not shutil.which("apertium"):
        raise MissingExtraError(
            "the program apertium is not installed: apt install apertium apertium-eng-spa"
        )
    return subprocess.run(["apertium", "-l"], capture_output=True, text=True).stdout.split()


def _codes(mode: str) -> tuple[str, ...]:
    return tuple(map(_short, mode.split("-")))


def _short(code: str) -> str:
    """Newer pairs have codes of three letters. Unicode's CLDR has their short ones."""
    code = standard_code(code)
    if code in ("sr", "hr", "bs", "sh", "hbs"):
        return "hbs"
    return standard_code(get_global("language_aliases").get(code, code))


def _run(mode: str, texts: Sequence[str]) -> list[str]:
    """Each text is a line with a full stop, so that no rule moves a word from one to the next."""
    lines = ("".join(c if c.isprintable() else " " for c in text) + " .\n" for text in texts)
    command = ["apertium", "-u", "-f", "line", mode]
    result = subprocess.run(command, input="".join(lines), capture_output=True, encoding="utf-8")
    translated = result.stdout.split("\n")[:-1]
    if result.returncode or len(translated) != len(texts):
        cause = result.stderr.strip().rpartition("\n")[2] or "it lost a line"
        raise SSAError(f"apertium {mode} failed: {cause}")
    return [line.strip().removesuffix(".").strip() for line in translated]


def _lacks(wanted: str, installed: Sequence[str]) -> MissingExtraError:
    return MissingExtraError(
        f"Apertium has no mode for {wanted}, only {', '.join(installed) or 'none'}: "
        "install the pair (apt search apertium-), or use a lexicon"
    )
