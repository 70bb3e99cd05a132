"""Describes the public interface as plain data, to hold later commits to each release.

python -m tests.released.interface    # at a release: writes VERSION.json, which is never edited
"""

import dataclasses
import inspect
import io
import json
import re
import subprocess
import sys
import tempfile
import warnings
from contextlib import chdir, redirect_stdout, suppress
from importlib.metadata import entry_points
from pathlib import Path
from pkgutil import resolve_name

import ssa_core
from ssa_core.measures import AGGREGATIONS, MEASURES
from tests.support import dumps
from tests.support.running import ROOT, built
from tests.support.wikis import foreign, foreign_wiki, made_up_wiki

PATHS = [
    *(f"ssa_core:{name}" for name in ssa_core.__all__),
    "ssa_core.apps.expansion:expand",
    "ssa_core.apps.grading:Scale",
    "ssa_core.apps.page:explanation_page",
    "ssa_core.apps.search:Hit",
    "ssa_core.apps.search:Index",
    "ssa_core.apps.sklearn:ConceptVectorizer",
    "ssa_core.evaluation.evaluation:evaluate",
    "ssa_core.evaluation.ratings:read_ratings",
    "ssa_core.languages.apertium:Apertium",
    "ssa_core.languages.together:Combined",
    "ssa_core.languages.together:Together",
    "ssa_core.languages.translators:Lexicon",
    "ssa_core.languages.translators:Parallel",
    "ssa_core.languages.translators:Translator",
    "ssa_core.measures:Measure",
    # What a subclass of `Measure` names.
    "ssa_core.measures.base:Measure",
    "ssa_core.measures.reading:Text",
    "ssa_core.store.values:Profile",
    "ssa_core.store.values:Word",
]
MADE_BY_US = {"Index"}  # Its constructor takes its arrays, and `of` and `load` call it.

STORED_BRIDGE = ROOT / "tests/ssa_core/store/format-1-bridge"
PROGRAMS = ["ssa", "ssa-build", "ssa-bridge"]
SCRIPTS = ["mapper_reducer.py", "mapper_reducer.py --only", "wiki_parser.py", "generator.py"]
SCRIPTS += ["score_pairs.py", "bridge.py"]

WITH = "--with {foreign} parallel:both.csv"
PRINTING_JSON = [
    "explain tiger lion",
    "explain tiger,hunting lion,prey",
    "profile tiger",
    "neighbors tiger",
    "matrix tiger lion",
    "search tiger texts.txt",
    "expand tiger",
    "evaluate rated.csv --train rated.csv",
    f"combine tiger lion {WITH}",
    f"combinations rated.csv {WITH}",
    "info",
]
PRINTING_COLUMNS = [
    "score --pairs rated.csv",
    "paraphrase --pairs rated.csv",
    f"combine --pairs rated.csv {WITH}",
    "grade answers.csv --key tiger --scale 0,5",
]
RATED = [("tiger", "lion", 1), ("car", "road", 1), ("year", "piano", 0), ("monk", "truck", 0)]
FILES = {
    "texts.txt": "a lion\n",
    "answers.csv": "student,answer\n1,a lion\n",
    "rated.csv": "word1,word2,rating\n" + "".join(f"{a},{b},{n}\n" for a, b, n in RATED),
    "both.csv": "".join(f"{a},{b},{foreign(a)},{foreign(b)}\n" for a, b, _ in RATED),
}


def parameters(function):
    """Each as [name, kind] or [name, kind, default]. A release may choose a better measure."""
    found = []
    for name, given in inspect.signature(function).parameters.items():
        literal = isinstance(given.default, int | float | str | None) and name != "measure"
        default = [given.default if literal else "..."] * (given.default is not given.empty)
        found.append([name, given.kind.name.lower(), *default])
    return found


def calls():
    """The parameters of each function, constructor and public method."""
    found = {}
    for path in PATHS:
        thing = resolve_name(path)
        if not inspect.isclass(thing):
            found[path] = parameters(thing)
            continue
        if "__init__" in vars(thing) and thing.__name__ not in {*MADE_BY_US, "Translator"}:
            found[path] = parameters(thing)
        for name, method in inspect.getmembers(thing, inspect.isroutine):
            ours = (getattr(method, "__module__", None) or "").startswith("ssa_core")
            if ours and (name[0] != "_" or name == "__contains__"):
                found[f"{path}.{name}"] = parameters(method)
    return found


def classes():
    """Of each: what a subclass must define, its fields if it is a tuple, and what catches it."""
    return {
        path: {
            "abstract": sorted(getattr(kind, "__abstractmethods__", ())),
            "tuple": [*getattr(kind, "_fields", ())],
            "errors": [c.__name__ for c in kind.__mro__ if issubclass(c, BaseException)],
        }
        for path in PATHS
        if inspect.isclass(kind := resolve_name(path))
    }


def ssa(*args):
    (entry,) = entry_points(group="console_scripts", name="ssa")
    with redirect_stdout(io.StringIO()) as out, suppress(SystemExit):
        assert entry.load()([*args]) == 0
    return out.getvalue()


def flags():
    """By command: each flag of its help, with the choices or the number of values that it takes."""
    commands = {name: [Path(sys.executable).with_name(name)] for name in PROGRAMS}
    commands |= {name: [sys.executable, *f"jobs/{name}".split()] for name in SCRIPTS}
    helps = {
        name: subprocess.check_output([*command, "--help"], cwd=ROOT, text=True)
        for name, command in commands.items()
    }
    for name in re.findall(r"^    (\w+)", helps["ssa"], re.M):
        helps[f"ssa {name}"] = ssa(name, "--help")
    return {name: _flags_of(text) for name, text in helps.items()}


def _flags_of(text):
    positional = text.partition("positional arguments:")[2].partition("\n\n")[0]
    found = dict.fromkeys(re.findall(r"^  ([A-Z]+)", positional, re.M), 1)
    for line in re.findall(r"^  (-\S*(?: \S+)*)", text, re.M):
        forms = [form.split() for form in re.split(r", (?=-)", line)]
        values = [
            word for word in forms[-1][1:] if word.isupper() or word[0] in "{[" or "|" in word
        ]
        choices = values[0].strip("{}").split(",") if values and values[0][0] == "{" else None
        found |= {form[0]: choices or len(values) for form in forms}
    return found


def keys(value, path=""):
    """The path and type of each value of nested data."""
    if dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    elif hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {found for name, item in value.items() for found in keys(item, f"{path}.{name}")}
    if isinstance(value, list | tuple) and value:
        return {found for item in value for found in keys(item, f"{path}[]")}
    return {f"{path}: {'list' if isinstance(value, tuple) else type(value).__name__}"}


def outputs(model, foreign_model, folder):
    """The keys of what commands print and calls return, and the columns of printed tables."""
    for name, content in FILES.items():
        (folder / name).write_text(content)

    def printed(command, *more):
        words = [word.format(foreign=foreign_model.path) for word in command.split()]
        return ssa(*words, *more, "--model", str(model.path))

    with chdir(folder), warnings.catch_warnings(action="ignore"):
        rated = resolve_name("ssa_core.evaluation.ratings:read_ratings")("rated.csv")
        evaluate = resolve_name("ssa_core.evaluation.evaluation:evaluate")
        explanation = model.explain("tiger hunting", "lion prey")
        values = {
            "explain": explanation,
            "explain().concepts": explanation.concepts,
            "expand": resolve_name("ssa_core.apps.expansion:expand")(model, "tiger"),
            "read_ratings": rated,
            "evaluate": evaluate("ssa", model.score_many, rated, 0.5),
            "languages": model.languages,
            "manifest": dataclasses.replace(
                model.manifest, tables={"": model.manifest.tables["ssa"]}
            ),
        }
        values["a bridge's manifest.guest"] = ssa_core.load(STORED_BRIDGE).manifest.guest
        values |= {f"ssa {c}": json.loads(printed(c, "--json")) for c in PRINTING_JSON}
        columns = {c: printed(c).splitlines()[0].split(",") for c in PRINTING_COLUMNS}
    return {"keys": {name: sorted(keys(v)) for name, v in values.items()}, "columns": columns}


def interface(model, foreign_model, folder):
    """The models are those of the two made-up wikis."""
    described = {"calls": calls(), "classes": classes(), "flags": flags()}
    described["measures"] = {"measures": [*MEASURES], "aggregations": [*AGGREGATIONS]}
    return described | outputs(model, foreign_model, folder)


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        wikis = {"en": made_up_wiki(), "xx": foreign_wiki()}
        files = (dumps.write(folder / c, dumps.xml(w, language=c)) for c, w in wikis.items())
        described = interface(*map(built, files), folder)
    parts = (
        f'"{part}": {{\n'
        + ",\n".join(f" {json.dumps(k)}: {json.dumps(v)}" for k, v in rows.items())
        for part, rows in described.items()
    )
    with Path(__file__).with_name(f"{ssa_core.__version__}.json").open("x") as file:
        file.write("{" + "\n},\n".join(parts) + "\n}}\n")


if __name__ == "__main__":
    main()
