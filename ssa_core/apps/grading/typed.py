"""Keys and answers as people and quiz tools type them, and where their capitals matter."""

import html
import re

_BLOCKS = "p|div|br|li|ul|ol|table|tbody|thead|tr|td|th|h[1-6]|blockquote|pre|hr|img"
_INLINE = "a|b|i|u|s|em|strong|span|font|code|tt|mark|small|big|strike|ins|del|sub|sup|o:p"
_ATTRIBUTES = r"""(?:\s++[\w:-]++(?:\s*+=\s*+(?:"[^"<>]*+"|'[^'<>]*+'|[^\s<>"']++))?){0,30}\s*+/?"""
_TAG = re.compile(rf"</?(?:({_BLOCKS})|{_INLINE}){_ATTRIBUTES}>", re.I)
# "x<b and a>y" and "the <p> tag" have no closing tag, and are plain text.
_IS_HTML = re.compile(rf"</(?:{_BLOCKS}|{_INLINE})>|\S<br ?/?>", re.I)
_SUPERSCRIPT = re.compile(r"<sup>\s*+([^<>]{1,30}?)\s*+</sup>", re.I)
_STRUCK_OUT = re.compile(r"<(s|strike|del)>[^<]*+</\1>", re.I)
_ENTITY = re.compile(r"&(?:#\d{1,7}|#x[\da-f]{1,6}|[a-z]\w{1,30});", re.I)

_SAME_CHARACTERS = str.maketrans(
    {
        **{chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)},  # full-width ASCII
        **dict.fromkeys("\u2010\u2011\u2012\u2212\u02d7\ufe58\ufe63\u2796", "-"),
        **dict.fromkeys("\xa0\u2002\u2003\u2007\u2008\u2009\u200a\u202f\u3000", " "),
        **dict.fromkeys("\u200b\u2060\ufeff\xad\u200e\u200f", ""),
        **{"\ufe62": "+", "\ufe6a": "%", "\u066a": "%", "\u2215": "/", "\u2217": "*"},
        **{mark: mark for mark in "，；"},  # They end a clause with no space after them.
    }
)
_APOSTROPHE = re.compile(r"(?<=\w)[‘’ʼʹ`´′‛](?=\w)")
_DASH_AS_MINUS = re.compile(r"(?<![\w.])[–—](?=\.?\d)")

_UNIT = re.compile(
    "[kMGTPmµμunpcdh]?(?:m|g|s|A|K|mol|Hz|N|Pa|J|W|C|V|F|Ω|S|T|H|[lL]|eV|Wh|Ah|cal|[bB](?:ps|it|/s)?)"
    "|[mµμun]?M|[tha]"
)
_ELEMENTS = (
    "A[cglmrstu]|B[aehikr]?|C[adeflmnorsu]?|D[bsy]|E[rsu]|F[elmr]?|G[ade]|H[efgos]?|I[nr]?|Kr?"
    "|L[airuv]|M[cdgnot]|N[abdehiop]?|O[gs]?|P[abdmortu]?|R[abefghnu]|S[bcegimnr]?|T[abcehilms]"
    "|U|V|W|Xe|Yb?|Z[nr]"
)
_COMPOUND = re.compile(rf"\d*(?:(?:{_ELEMENTS}|[()])\d*)+")
_GENOTYPE = re.compile(r"(?:([a-z])\1)+", re.I)


def as_meant(text: str) -> str:
    """Without HTML's formatting, and with one character for each sign, space and apostrophe."""
    if _IS_HTML.search(text):
        bare = _SUPERSCRIPT.sub(_raised, _STRUCK_OUT.sub(" ", text))
        bare = _TAG.sub(lambda tag: "\n" if tag[1] else "", bare)
        text = re.sub(r"\n\s+", "\n", bare)
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text).translate(_SAME_CHARACTERS)
    return _DASH_AS_MINUS.sub("-", _APOSTROPHE.sub("'", text)).strip()


def differ_by_case(a: str, b: str) -> bool:
    """Whether two spellings of the same letters are two units, compounds or genotypes.

    So mW is not MW, Co is not CO and Aa is not AA; but Kg is kg, and h2o is H2O.
    """
    if a == b or a.lower() != b.lower():
        return False
    if _GENOTYPE.fullmatch(a) and a.lower() not in ("ii", "xx", "mm"):
        return sorted(a) != sorted(b)  # aA is Aa.
    if a.replace("L", "l") == b.replace("L", "l") and _UNIT.fullmatch(a):  # Litres have both.
        return False
    is_milli_or_mega = a[0] != b[0] and a[0] in "mM" and _UNIT.fullmatch(a) and len(a) > 1
    return bool(
        is_milli_or_mega or any(k.fullmatch(a) and k.fullmatch(b) for k in (_UNIT, _COMPOUND))
    )


def _raised(found: re.Match[str]) -> str:
    """An exponent, but not the ending of 4th."""
    if found[1].isalpha():
        return found[1] if found[1][1:] else f"^{found[1]}"
    return f"^{found[1]}" if found[1].isdecimal() else f"^({found[1]})"
