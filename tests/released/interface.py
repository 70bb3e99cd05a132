"""Describes what the user docs show as plain data, to hold later commits to each release.

python -m tests.released.interface    # at a release: writes VERSION.json, which is never edited

Only what the docs name is listed here. All else is internal, and free to change.
"""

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
from ssa_core.catalog import AGGREGATIONS, MEASURES
from ssa_core.server.app import create_app
from ssa_core.server.settings import Settings
from tests.support import dumps
from tests.support.running import ROOT, built
from tests.support.wikis import foreign, foreign_wiki, made_up_wiki

# Each import path, with the methods that the docs show. "()" is a documented constructor.
PATHS = {
    "ssa_core:load": "",
    "ssa_core:score": "",
    "ssa_core:Model": "score score_many matrix profile neighbors explain senses link find_names "
    "embed words terms __contains__ article_url close __enter__ between concept wikidata_id",
    **dict.fromkeys(["ssa_core:Mention", "ssa_core:Sense", "ssa_core:Concept"], ""),
    **{f"ssa_core:{name}Error": "" for name in ("SSA", "Model", "Usage", "File", "MissingExtra")},
    **dict.fromkeys(["ssa_core:UnknownWordError", "ssa_core:UnknownWordWarning"], ""),
    "ssa_core.apps.classification:classify": "",
    "ssa_core.apps.classification:Classifier": "fit classify save load",
    "ssa_core.apps.clustering:cluster": "",
    "ssa_core.apps.duplicates:duplicates": "",
    "ssa_core.apps.duplicates:groups": "",
    "ssa_core.apps.expansion:expand": "",
    "ssa_core.apps.grading:Scale": "fit grade",
    "ssa_core.apps.grading:assess": "",
    "ssa_core.apps.grading:grade": "",
    "ssa_core.apps.page:explanation_page": "",
    "ssa_core.apps.search:Index": "of add remove search matches concepts save load similar "
    "title_matches",
    "ssa_core.apps.sklearn:ConceptVectorizer": "() fit transform get_feature_names_out",
    "ssa_core.apps.sklearn:TextClassifier": "() fit predict",
    "ssa_core.apps.tagging:Vocabulary": "read link matches",
    "ssa_core.apps.tagging:distinctive_tags": "",
    "ssa_core.apps.tagging:tag": "",
    "ssa_core.evaluation.evaluation:evaluate": "",
    "ssa_core.evaluation.ratings:read_ratings": "",
    "ssa_core.export.packing:write_pack": "",
    "ssa_core.integrations.langchain:SSAEmbeddings": "() embed_documents embed_query",
    "ssa_core.integrations.langchain:SSARetriever": "from_documents",
    "ssa_core.integrations.opensearch:QueryBuilder": "() body",
    "ssa_core.integrations.opensearch:load": "",
    "ssa_core.integrations.opensearch:mapping": "",
    "ssa_core.languages.apertium:Apertium": "between",
    "ssa_core.languages.together:Together": "() score score_many",
    "ssa_core.languages.translators:Lexicon": "()",
    "ssa_core.languages.translators:Parallel": "read",
    "ssa_core.languages.translators:Translator": "translate",
    "ssa_core.measures:Measure": "() score_words score_texts word_matrix",
}
UNDOCUMENTED_PARAMETERS = {"settings", "progress", "layout", "sources"}
TUPLES = {"Mention", "Sense", "Concept"}

PROGRAMS = ["ssa", "ssa-build", "ssa-bridge", "ssa-annotate"]
SCRIPTS = ["mapper_reducer.py", "mapper_reducer.py --only", "wiki_parser.py", "generator.py"]
SCRIPTS += ["score_pairs.py", "bridge.py", "annotate.py"]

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
    "check texts.txt",
    "senses tiger",
    "search tiger texts.txt --why",
    "classify texts.txt --labels tiger,car",
    "duplicates texts.txt --top 1",
    "cluster texts.txt --count 2",
]
PRINTING_COLUMNS = [
    "score --pairs rated.csv",
    "paraphrase --pairs rated.csv",
    f"combine --pairs rated.csv {WITH}",
    "grade answers.csv --key tiger --scale 0,5",
    "classify texts.txt --labels tiger,car",
    "duplicates texts.txt --top 1",
]
RATED = [("tiger", "lion", 1), ("car", "road", 1), ("year", "piano", 0), ("monk", "truck", 0)]
FILES = {
    "texts.txt": "a lion\nthe lion hunts\na car\na truck on the road\ntiger prey\n",
    "answers.csv": "student,answer\n1,a lion\n",
    "rated.csv": "word1,word2,rating\n" + "".join(f"{a},{b},{n}\n" for a, b, n in RATED),
    "both.csv": "".join(f"{a},{b},{foreign(a)},{foreign(b)}\n" for a, b, _ in RATED),
}


def parameters(function):
    """Each as [name, kind] or [name, kind, default]. A release may choose a better default."""
    found = []
    for name, given in inspect.signature(function).parameters.items():
        is_fixed = isinstance(given.default, int | float | str | None) and name != "measure"
        default = [given.default if is_fixed else "..."] * (given.default is not given.empty)
        if name not in UNDOCUMENTED_PARAMETERS:
            found.append([name, given.kind.name.lower(), *default])
    return found


def calls():
    """The parameters of each function, constructor and method."""
    found = {}
    for path, methods in PATHS.items():
        thing = resolve_name(path)
        if "()" in methods or not inspect.isclass(thing):
            found[path] = parameters(thing)
        for name in methods.removeprefix("()").split():
            found[f"{path}.{name}"] = parameters(getattr(thing, name))
    return found


def classes():
    """Of each: what a subclass must define, the fields that it unpacks to, and what catches it."""
    return {
        path: {
            "abstract": sorted(getattr(kind, "__abstractmethods__", ())),
            "tuple": [*kind._fields] if kind.__name__ in TUPLES else [],
            "errors": [c.__name__ for c in kind.__mro__ if issubclass(c, BaseException)],
        }
        for path in PATHS
        if inspect.isclass(kind := resolve_name(path))
    }


def routes(model):
    """Each route's fields: those that it takes, and then those that it gives."""
    with warnings.catch_warnings():
        app = create_app(Settings(str(model.path), model.languages)).openapi()

    def fields(part):
        name = part.get("content", {}).get("application/json", {}).get("schema", {}).get("$ref")
        return [*app["components"]["schemas"][name.split("/")[-1]]["properties"]] if name else []

    return {
        f"{verb.upper()} {path}": [
            *(f"takes {name}" for name in fields(about.get("requestBody", {}))),
            *(f"gives {name}" for name in fields(about["responses"]["200"]) if path != "/model"),
        ]
        for path, verbs in app["paths"].items()
        for verb, about in verbs.items()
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
    for name in re.findall(r"^    (\w+) ", helps["ssa"], re.M):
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
    """The path and type of each value of some JSON. Some objects' own keys are free to change."""
    if isinstance(value, dict) and path not in (".settings", ".tables", ".parts", "[].parts"):
        return {found for name, item in value.items() for found in keys(item, f"{path}.{name}")}
    if isinstance(value, list) and value:
        return {found for item in value for found in keys(item, f"{path}[]")}
    return {f"{path}: {type(value).__name__}"}


def outputs(model, foreign_model, folder):
    """The keys of what commands print, and the columns of printed tables."""
    for name, content in FILES.items():
        (folder / name).write_text(content)

    def printed(command, *more):
        words = [word.format(foreign=foreign_model.path) for word in command.split()]
        return ssa(*words, *more, "--model", str(model.path))

    def first_value(text):
        return json.JSONDecoder().raw_decode(text)[0]

    with chdir(folder), warnings.catch_warnings(action="ignore"):
        values = {f"ssa {c}": first_value(printed(c, "--json")) for c in PRINTING_JSON}
        # Only a name has a sense to list, and only longer texts have pairings.
        full = printed("explain [[Tiger]],hunts,prey lion,jungle,prey", "--json")
        values |= {name: first_value(full) for name in values if name.startswith("ssa explain")}
        values["ssa link"] = first_value(printed("link tiger --spans 0:5"))
        for command in "tag tiger --threshold 0", "embed texts.txt":
            values[f"ssa {command}"] = first_value(printed(command))
        columns = {c: re.split("[,\t]", printed(c).splitlines()[0]) for c in PRINTING_COLUMNS}
    return {"keys": {name: sorted(keys(v)) for name, v in values.items()}, "columns": columns}


def interface(model, foreign_model, folder):
    """The models are those of the two made-up wikis."""
    described = {"calls": calls(), "classes": classes(), "flags": flags()}
    described["routes"] = routes(model)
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
