"""Whose text a model was counted from, and under which licence. Only inputs' headers tell."""

import re

from ssa_core.store.manifest import Manifest

WIKIMEDIA_LICENCE = "CC BY-SA 4.0, https://creativecommons.org/licenses/by-sa/4.0/"

# Wikimedia's private wikis have such addresses as office.wikimedia.org and arbcom-en.wikipedia.org.
_PUBLIC_SITE = re.compile(
    r"https?://((?!arbcom|sysop|wg[-_])[a-z0-9_-]+\."
    r"(wikipedia|wiktionary|wikibooks|wikinews|wikiquote|wikisource|wikiversity|wikivoyage)\.org"
    r"|(?:commons|meta|species|incubator)\.(wikimedia)\.org"
    r"|(?:www\.)?(wikidata|mediawiki|wikisource)\.org)/"
)


def sites_of(manifest: Manifest) -> list[str]:
    """The address in the header of each input, a base model's and a guest's too, or else "".

    A manifest that does not list them has that of its first input, or of its base model's.
    """
    if manifest.sites:
        return [*manifest.sites]
    has_more = manifest.inputs[1:] or manifest.guest or manifest.settings.get("concepts_from")
    return [manifest.article_url, *[""] * bool(has_more)]


def is_public(manifest: Manifest) -> bool:
    """Whether all its text is known to be that of Wikimedia's public wikis."""
    return all(map(_PUBLIC_SITE.match, sites_of(manifest)))


def wikimedia_credit(manifest: Manifest) -> str:
    """What the licence of any of Wikimedia's text in it asks for, or ""."""
    hosts: dict[str, dict[str, None]] = {}
    for site in filter(None, map(_PUBLIC_SITE.match, sites_of(manifest))):
        hosts.setdefault((site[2] or site[3] or site[4]).capitalize(), {})[f"https://{site[1]}"] = (
            None
        )
    return " and ".join(
        f"the text of {project}, by its contributors ({', '.join(own)})"
        for project, own in hosts.items()
    )


def credit_and_licence(manifest: Manifest) -> tuple[str, str]:
    """What a pack states, or else what the inputs tell. Only Wikimedia's licence is known."""
    if manifest.credit or manifest.licence:
        return manifest.credit, manifest.licence
    guests = manifest.guest.inputs if manifest.guest else ()
    inputs, public = (
        ", ".join(own.name for own in (*manifest.inputs, *guests)),
        wikimedia_credit(manifest),
    )
    if is_public(manifest):
        return f"Counted from {public}: {inputs}.", WIKIMEDIA_LICENCE
    part = f", and in part from {public}, under CC BY-SA" if public else ""
    return f"Counted from {inputs}{part}.", ""
