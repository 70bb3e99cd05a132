"""Draws a collection's groups as a map, on one page that needs no other file and runs no script."""

from collections.abc import Mapping, Sequence
from html import escape

import numpy as np
from scipy.spatial.distance import cdist

from ssa_core.apps.clustering import Cluster, points_of
from ssa_core.model import Model
from ssa_core.results.html import concept_link, page_head
from ssa_core.store.word_vectors import Floats

MOST_POINTS, EXAMPLES, SHOWN_LENGTH = 1500, 3, 600
WIDTH, HEIGHT, MARGIN = 800, 600, 40
BADGE = 60  # the room that a group's number takes on a phone's map


def cluster_page(model: Model, texts: Sequence[str], clusters: Sequence[Cluster]) -> str:
    """A dot for each text, or for a sample of them. Each leads to its text, below the map."""
    shown = [group.members[:: len(texts) // MOST_POINTS + 1] for group in clusters]
    places = _places(points_of(model, [texts[n] for own in shown for n in own])[0])
    by_group = np.split(places, np.cumsum([*map(len, shown)], dtype=int))
    dots, badges, sections, taken = list[str](), [], [], list[Floats]()
    for number, (group, members, points) in enumerate(
        zip(clusters, shown, by_group, strict=False), 1
    ):
        colour = f"hsl({number * 137.5:.0f} 60% 36%)"
        dots += (
            f'<a href="#text-{n}" tabindex="-1">'
            f'<circle cx="{x:.0f}" cy="{y:.0f}" r="4" fill="{colour}">'
            f"<title>{escape(texts[n][:200])}</title></circle></a>"
            for n, (x, y) in zip(members, points.tolist(), strict=True)
        )
        taken.append(_densest(points, taken))
        left, top = 100 * taken[-1] / (WIDTH, HEIGHT)
        badges.append(
            f'<a class="badge" href="#group-{number}" title="{escape(group.name)}" '
            f'style="left: {left:.1f}%; top: {top:.1f}%; background: {colour}">{number}</a>'
        )
        sections.append(_section(model, number, colour, group, {n: texts[n] for n in members}))
    legend = "".join(
        f'<li><a href="#group-{n}"><bdi>{escape(group.name)}</bdi></a></li>'
        for n, group in enumerate(clusters, 1)
    )
    figure = f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" aria-hidden="true">{"".join(dots)}</svg>'
    return (
        f'{page_head("Groups")}<body><div class="map">{figure}{"".join(badges)}</div>'
        f'<ol class="legend">{legend}</ol>\n{"".join(sections)}</body></html>\n'
    )


def _section(
    model: Model, number: int, colour: str, group: Cluster, texts: Mapping[int, str]
) -> str:
    concepts = ", ".join(concept_link(title, model.article_url(title)) for title in group.concepts)
    items = [
        f'<li id="text-{n}" dir="auto">{escape(text[:SHOWN_LENGTH])}'
        f"{'…' * (len(text) > SHOWN_LENGTH)}</li>"
        for n, text in texts.items()
    ]
    first, rest = "".join(items[:EXAMPLES]), "".join(items[EXAMPLES:])
    more = f"<details><summary>{len(items) - EXAMPLES:,} more</summary><ul>{rest}</ul></details>"
    return (
        f'<h2 id="group-{number}"><span class="badge" style="background: {colour}">{number}</span> '
        f'<bdi>{escape(group.name)}</bdi> <span class="number">{len(group.members):,}</span></h2>'
        f"<p>{concepts}</p><ul>{first}</ul>{more if rest else ''}\n"
    )


def _densest(points: Floats, taken: Sequence[Floats]) -> Floats:
    """The dot with the most of its group near it, among those that no other number covers."""
    near = (cdist(points, points) < BADGE).sum(axis=1)
    is_free = (cdist(points, np.reshape(taken, (-1, 2))) > BADGE).all(axis=1)
    densest: Floats = points[(near + len(points) * is_free).argmax()]
    return densest


def _places(points: Floats) -> Floats:
    """By t-SNE, within the map's margins."""
    from sklearn.manifold import TSNE

    points = points + np.random.default_rng(0).normal(0, 1e-3, points.shape)  # Copies crash t-SNE.
    if len(points) > 4 and points.shape[1] > 2:
        points = TSNE(
            perplexity=min(30, (len(points) - 1) / 3), max_iter=400, random_state=0
        ).fit_transform(points)
    points = np.pad(points, ((0, 0), (0, 2)))[:, :2]
    points -= points.min(axis=0, initial=0)
    places: Floats = MARGIN + points / points.max(axis=0, initial=1e-9) * (
        np.array([WIDTH, HEIGHT]) - 2 * MARGIN
    )
    return places
