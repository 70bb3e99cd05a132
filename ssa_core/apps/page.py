"""An explanation as one page that needs no other file and runs no script."""

from ssa_core.model import Model
from ssa_core.results.html import page_head


def explanation_page(model: Model, a: str, b: str, top: int | None = 12) -> str:
    """The HTML of why two words or texts have their score."""
    body = model.explain(a, b, top).html(top)
    return f"{page_head(f'{a[:40]} | {b[:40]}')}<body>{body}</body></html>\n"
