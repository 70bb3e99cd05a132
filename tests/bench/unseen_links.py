"""Builds nine tenths of a dump, and links the first paragraphs of the other articles.

python -m tests.bench.unseen_links DUMP...

A link is right if it has the very title that the editor wrote.
"""

import bz2
import re
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import numpy as np

import ssa_core
from jobs.dumps.pages import BadPage, read_site
from jobs.parse.markup import excerpt_of
from jobs.parse.reading import Article, PageReader
from ssa_core.text.language import Language
from tests.support.running import script


def split(dump, folder):
    """Writes the dump without every tenth page. Gives those pages' first paragraphs with links."""
    xml = bz2.decompress(Path(dump).read_bytes())
    pages, site = re.findall(rb"(?s)<page>.*?</page>", xml), read_site(xml[:100_000])
    kept = (page for number, page in enumerate(pages) if number % 10 != 9)
    (folder / "dump.xml").write_bytes(
        b"".join([xml[: xml.find(b"<page>")], *kept, b"</mediawiki>"])
    )
    reader = PageReader(Language.named(site.language))
    for page in pages[9::10]:
        with suppress(BadPage):
            if isinstance(article := reader.read(page, site), Article):
                _, text, links, *_ = excerpt_of(article.title, article.prose)
                if first := re.search(".{200,}", text):
                    start, end = first.span()
                    yield (
                        first[0],
                        [
                            (a - start, b - start, title)
                            for a, b, title in links
                            if start <= a < b <= end
                        ],
                    )


def figures(model, judged):
    scores, rights, ranked, wanted = [], [], [], 0
    for text, links in judged:
        for mention, link in zip(
            model.link(text, [link[:2] for link in links]), links, strict=True
        ):
            scores.append(mention.score)
            rights.append(mention.title == link[2])
        titles = {link[2] for link in links}
        best = {
            m.title: m.score for m in sorted(model.link(text, threshold=0), key=lambda m: m.score)
        }
        ranked += ((score, title in titles) for title, score in best.items())
        wanted += len(titles)
    scores, rights = np.array(scores), np.array(rights)
    gaps = np.bincount(np.minimum(9, 10 * scores).astype(int), scores - rights)
    found = np.cumsum([is_right for _, is_right in sorted(ranked, key=lambda own: -own[0])])
    f1 = 2 * found / (wanted + np.arange(1, len(found) + 1))
    return len(rights), rights.mean(), f1.max(), np.abs(gaps).sum() / len(rights)


def main(*dumps):
    print(
        "| dump | links | given spans | F1 of titles, at the best threshold | calibration's gap |"
    )
    print("| --- " * 5 + "|")
    for dump in dumps:
        with tempfile.TemporaryDirectory() as name:
            judged = [*split(dump, folder := Path(name))]
            script(
                "mapper_reducer.py", folder / "dump.xml", "--model", folder / "model"
            ).check_returncode()
            links, *shares = figures(ssa_core.load(folder / "model"), judged)
        cells = " | ".join(f"{share:.3f}".lstrip("0") for share in shares)
        print(f"| `{Path(dump).name.partition('-')[0]}` | {links:,} | {cells} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
