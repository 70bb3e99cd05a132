"""Rebuilds the published tables as docs/reproduction/*.csv, and their digests in reproduction.md.

python -m tests.bench.reproduce DATA FOLDER [TABLE...]

DATA has corpora/ and gold/, as that page lists them. FOLDER keeps the models for later runs.
"""

import csv
import re
import sys
from pathlib import Path

from tests.bench.reproduce import english, languages
from tests.bench.reproduce.inputs import DOCS, Inputs

TABLES = english.TABLES | languages.TABLES


def digest(header, rows):
    """With no intervals. Of correlations on several sets only μ is kept, in a column for each."""
    rows = [[re.sub(r" \(\S+ to \S+\)", "", cell) for cell in row] for row in rows]
    if header[1] != "set":
        return header, rows
    means = {(row[0], row[1]): row[-1] for row in rows}
    measures, sets = ([*dict.fromkeys(names)] for names in zip(*means, strict=True))
    return ["μ", *sets], [[own, *(means.get((own, s), "") for s in sets)] for own in measures]


def write(name, header, rows):
    with (DOCS / f"reproduction/{name}.csv").open("w", encoding="utf-8", newline="") as file:
        for row in header, *rows:
            cells = [re.sub(r"\*\*(.*)\*\*", r"published \1", cell) for cell in row]
            csv.writer(file, lineterminator="\n").writerow(cells)
    header, rows = digest(header, rows)
    table = "".join(f"| {' | '.join(r)} |\n" for r in [header, ["---"] * len(header), *rows])
    print(f"{name}\n\n{table}", flush=True)
    page = DOCS / "reproduction.md"
    marks = f"(?s)(?<=<!-- {re.escape(name)} -->\n).*?(?=<!-- end -->)"
    text = re.sub(marks, lambda _: f"\n{table}\n", page.read_text("utf-8"), count=1)
    page.write_text(text, "utf-8")


def main(data, folder, *names):
    if not Path(data, "corpora").is_dir():
        sys.exit("set $SSA_DATA to a folder with corpora/ and gold/: see docs/reproduction.md")
    if unknown := {*names} - TABLES.keys():
        sys.exit(f"no table {', '.join(unknown)}: choose from {', '.join(TABLES)}")
    inputs = Inputs(Path(data), Path(folder))
    for name in names or TABLES:
        header, *rows = TABLES[name](inputs)
        write(name, header, rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
