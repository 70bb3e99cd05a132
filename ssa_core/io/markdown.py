"""The prose of Markdown: all but fenced code, images and addresses."""

import re
import tomllib
import warnings
from contextlib import suppress

from ssa_core.io.formats import html_prose

MOST_NESTING = 200  # The parser drops all that follows anything deeper.

# Only YAML's keys, and what may follow one. Two rules with prose between them are no front matter.
_FRONT_MATTER = re.compile(
    r"---[ \t]*\n(?=\w)((?:[\w-]++:(?=\s).*+\n(?:(?:[ \t#-].*+)?(?<!---)\n|)*+|)*+)"
    r"(?:---|\.\.\.)[ \t]*(?:\n|\Z)"
)
_TOML_FRONT_MATTER = re.compile(r"\+\+\+[ \t]*\n(.*?\n)\+\+\+[ \t]*(?:\n|\Z)", re.S)
# A key, and the indented lines of its value. The other keys may hold what no parser should meet.
_YAML_TITLE = re.compile(r"^title:(.*\n(?:[ \t].*\n|\n)*)", re.M | re.I)


def markdown_prose(source: str, name: str) -> tuple[str, str]:
    """Any title, and the text. A table's rows stay as they are, so no cell is cut."""
    from markdown_it import MarkdownIt  # Slow to import.

    title, start = _front_matter(source)
    titles, paragraphs = [title], []
    source, skipped = source[start:], source.count("\n", 0, start)
    blocks = MarkdownIt("commonmark", {"maxNesting": MOST_NESTING}).parse(source)
    if any(block.level >= MOST_NESTING - 1 for block in blocks):
        return "".join(titles[:1]), source
    for block in blocks:
        start, stop = block.map or (0, 0)
        if block.type == "inline":
            parts = block.children or ()
            paragraphs.append(
                "".join(
                    part.content
                    if part.type in ("text", "code_inline")
                    else " " * (not part.nesting)
                    for part in parts
                )
            )
        elif block.type == "code_block":  # People indent paragraphs too.
            paragraphs.append(block.content.strip())
        elif block.type == "html_block":
            paragraphs.append(html_prose(block.content)[1])
        elif block.type == "fence" and len(block.content.splitlines()) > stop - start - 2:
            where = f"{name}, line {skipped + start + 1}"
            warnings.warn(
                f"{where}: no fence closes this code, so it is read as prose", stacklevel=1
            )
            paragraphs.append(block.content)
    if blocks and blocks[0].tag == "h1":
        titles.append(paragraphs[0].strip())
    return next(filter(None, titles), ""), "\n".join(paragraphs)


def _front_matter(source: str) -> tuple[str, int]:
    """The title in YAML between --- or in TOML between +++, and where the prose starts."""
    if front := _FRONT_MATTER.match(source):
        found = _YAML_TITLE.search(front[1])
        return " ".join(_yaml_text(found[1]).split()) if found else "", front.end()
    if front := _TOML_FRONT_MATTER.match(source):
        with suppress(tomllib.TOMLDecodeError):
            return str(tomllib.loads(front[1]).get("title", "")), front.end()
    return "", 0


def _yaml_text(value: str) -> str:
    """People leave out the quotes that YAML wants around `Part 1: Orbits`, so that is text too."""
    import yaml

    with suppress(yaml.YAMLError):
        if isinstance(text := yaml.load(value, yaml.BaseLoader), str):
            return text
    return value
