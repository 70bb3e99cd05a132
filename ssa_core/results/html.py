"""What all pages share. A page needs no other file, and runs no script."""

from collections.abc import Callable
from html import escape
from pathlib import Path

UrlOf = Callable[[str], str | None]  # from a title to its address

MOST_CHARACTERS = 20_000  # of a text that a notebook draws

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def page_head(title: str) -> str:
    """All before a page's body."""
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{escape(title)}</title>\n<style>\n{style_sheet()}</style></head>\n"
    )


def style_sheet() -> str:
    """That of all these pages."""
    return Path(__file__).with_name("page.css").read_text("utf-8")


def concept_link(title: str, url: str | None) -> str:
    """A title, as a link if it has an address."""
    label = f"<bdi>{escape(title)}</bdi>"
    return f'<a href="{escape(url)}" rel="noreferrer">{label}</a>' if url else label


def notebook_cell(content: str) -> str:
    """The rules are nested, so they reach nothing else. MathJax must leave users' $ alone."""
    style = f"<style>.ssa.ssa {{\n{style_sheet()}}}</style>"
    return f'<div class="ssa tex2jax_ignore mathjax_ignore">{style}{content}</div>'
