"""Draws a collection's groups as a map, on one page that needs no other file and runs no script."""

from collections.abc import Sequence
from html import escape

import numpy as np

from ssa_core.apps.bags import Bags, Floats
from ssa_core.apps.clustering import Cluster
from ssa_core.model import Model
from ssa_core.results.html import concept_link, page_head
from ssa_core.store.word_vectors import unit_rows

MOST_POINTS, EXAMPLES = 1500, 3


def cluster_page(model: Model, texts: Sequence[str], clusters: Sequence[Cluster]) -> str:
    """A dot for each text, or for a sample of them, and each group's most typical ones below."""
    step = len(texts) // MOST_POINTS + 1
    shown = [group.members[::step] for group in clusters]
    places = _places(
        Bags(model, (texts[n] for own in shown for n in own), model.languages[1]).topics()
    )
    dots, names, rows, start = list[str](), [], [], 0
    for number, (group, own) in enumerate(zip(clusters, shown, strict=True)):
        points, colour = (
            places[start : (start := start + len(own))],
            f"hsl({number * 137.5:.0f} 60% 48%)",
        )
        dots += (
            f'<circle cx="{x:.0f}" cy="{y:.0f}" r="4" fill="{colour}">'
            f"<title>{escape(texts[n][:200])}</title></circle>"
            for n, (x, y) in zip(own, points.tolist(), strict=True)
        )
        x, y = np.median(points, axis=0).tolist()
        names.append(f'<text x="{x:.0f}" y="{y:.0f}">{escape(group.name)}</text>')
        concepts = ", ".join(
            concept_link(title, model.article_url(title)) for title in group.concepts
        )
        examples = "".join(
            f'<li dir="auto">{escape(texts[n][:200])}</li>' for n in group.members[:EXAMPLES]
        )
        rows.append(
            f'<h2><span style="color: {colour}">●</span> {escape(group.name)} '
            f'<span class="number">{len(group.members):,}</span></h2>'
            f"<p>{concepts}</p><ul>{examples}</ul>\n"
        )
    figure = f'<svg class="map" viewBox="-100 -20 1000 640">{"".join(dots + names)}</svg>'
    return f"{page_head('Groups')}<body>{figure}\n{''.join(rows)}</body></html>\n"


def _places(topics: Floats) -> Floats:
    """By t-SNE, within 800 × 600."""
    from sklearn.manifold import TSNE

    points = unit_rows(topics - topics.sum(axis=0) / max(1, len(topics)))
    points += np.random.default_rng(0).normal(0, 1e-3, points.shape)  # Copies crash t-SNE.
    if len(points) > 4 and points.shape[1] > 2:
        points = TSNE(
            perplexity=min(30, (len(points) - 1) / 3), max_iter=400, random_state=0
        ).fit_transform(points)
    points = np.pad(points, ((0, 0), (0, 2)))[:, :2]
    points -= points.min(axis=0, initial=0)
    places: Floats = points / points.max(axis=0, initial=1e-9) * np.array([800, 600], "f4")
    return places
