"""Keeps users' text from steering a terminal."""

import re

# All but the tab and the line feed; and the marks that turn the direction of text.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def harmless(text: str) -> str:
    """With each control character written out, as in Python."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def one_line(text: object) -> str:
    """`harmless`, and without line breaks."""
    return harmless(str(text)).replace("\n", "\\n")
