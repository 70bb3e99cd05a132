"""The prose of Markdown: all but fenced code, images and addresses."""

import re
import warnings

from ssa_core.io.formats import html_prose

MOST_NESTING = 200  # The parser drops all that follows anything deeper.

# Only YAML's keys, and what may follow one. Two rules with prose between them are no front matter.
_FRONT_MATTER = re.compile(
    r"---[ \t]*\n(?=\w)((?:[\w-]++:(?=\s).*+\n(?:(?:[ \t#-].*+)?(?<!---)\n|)*+|)*+)"
    r"(?:---|\.\.\.)[ \t]*\n"
)


def markdown_prose(source: str, name: str) -> tuple[str, str]:
    """Any title, and the text. A table's rows stay as they are, so no cell is cut."""
    from markdown_it import MarkdownIt  # Slow to import.

    titles, paragraphs, skipped = [], [], 0
    if front := _FRONT_MATTER.match(source):
        titles = re.findall(r"^title:[ \t]*+[\"']?+(.*[^\s\"'])", front[1], re.M)
        source, skipped = source[front.end() :], front[0].count("\n")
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
