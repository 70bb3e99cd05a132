"""Whose text a model was counted from, and under which licence."""

import re

from ssa_core.store.manifest import Manifest

WIKIPEDIA_LICENCE = "CC BY-SA 4.0, https://creativecommons.org/licenses/by-sa/4.0/"

_SITE = re.compile(r"https?://([a-z-]+\.wikipedia\.org)/")
_DUMP = re.compile(r"[a-z_]+wiki-")


def credit_and_licence(manifest: Manifest) -> tuple[str, str]:
    """What a pack states, or else what the inputs tell. Only Wikipedia's licence is known."""
    if manifest.credit or manifest.licence:
        return manifest.credit, manifest.licence
    names = [
        own.name for own in (*manifest.inputs, *(manifest.guest.inputs if manifest.guest else ()))
    ]
    site, inputs = _SITE.match(manifest.article_url), ", ".join(names)
    if not site:
        return f"Counted from {inputs}.", ""
    wikipedia = f"the text of Wikipedia, by its contributors (https://{site[1]})"
    # The address is that of the first input, unless it came with another model's concepts.
    if manifest.settings.get("concepts_from") or not all(map(_DUMP.match, names[1:])):
        return f"Counted from {inputs}, and in part from {wikipedia}, under CC BY-SA.", ""
    return f"Counted from {wikipedia}: {inputs}.", WIKIPEDIA_LICENCE
