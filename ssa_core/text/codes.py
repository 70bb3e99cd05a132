"""Language codes. A wiki, its dump's header and other programs may each have their own."""

# From a Wikipedia's own code, as in its address and in language links, to the standard one. Those
# that lead to themselves are wikis of their own, and no mere regional variants.
_STANDARD = {
    "simple": "en",
    "no": "nb",
    "als": "gsw",
    "bh": "bho",
    "eml": "egl",
    "nrm": "nrf",
    "bat-smg": "sgs",
    "be-tarask": "be-tarask",
    "be-x-old": "be-tarask",
    "cbk-zam": "cbk",
    "map-bms": "map-bms",
    "nds-nl": "nds-nl",
    "roa-tara": "roa-tara",
    "fiu-vro": "vro",
    "roa-rup": "rup",
    "zh-classical": "lzh",
    "zh-min-nan": "nan",
    "zh-yue": "yue",
}


def language_code(code: str) -> str:
    """The code that a model gets: "en" of "en-GB" or "simple", and "yue" of "zh-yue".

    A plain code of two or three letters stays as it was given.
    """
    return code.lower() if len(code) <= 3 else standard_code(code)


def standard_code(code: str) -> str:
    """The same for all codes of one language, such as "no" and "nb"."""
    code = code.lower()
    return _STANDARD.get(code) or _STANDARD.get(first := code.partition("-")[0], first)


def same_language(first: str, second: str) -> bool:
    """Whether two codes name one language."""
    return standard_code(first) == standard_code(second)


def stemmer_code(code: str) -> str:
    """What Snowball calls a language. Its Norwegian stemmer serves both written standards."""
    return "no" if code in ("nb", "nn") else code
